// The functions of Postgres, and of well-known extensions, whose effects neither READ ONLY nor ROLLBACK prevents. A
// test compares these lists with every volatile function of a real server.

/** Matches a whole name. The names are separated by white space, and `*` stands for any letters. */
function anyOf(names: string): RegExp {
  return new RegExp(`^(${names.trim().split(/\s+/).join("|").replaceAll("*", "\\w*")})$`);
}

const LASTING_EFFECTS: Record<string, RegExp> = {
  "stops other sessions": anyOf("pg_terminate_backend pg_cancel_backend"),
  "changes replication": anyOf(`
    pg_create_*_replication_slot pg_copy_*_replication_slot pg_drop_replication_slot pg_replication_slot_advance
    pg_sync_replication_slots pg_logical_slot_get_*changes pg_logical_emit_message pg_log_standby_snapshot
    pg_replication_origin_advance pg_replication_origin_create pg_replication_origin_drop
    pg_replication_origin_session_setup pg_replication_origin_xact_setup
    pg_replication_origin_*_reset pg_promote pg_wal_replay_pause pg_wal_replay_resume`),
  "controls the server": anyOf(`
    pg_reload_conf pg_rotate_logfile* pg_logfile_rotate pg_switch_wal pg_create_restore_point pg_backup_start
    pg_backup_stop pg_start_backup pg_stop_backup pg_log_backend_memory_contexts pg_nextoid
    pg_stop_making_pinned_objects pg_import_system_collations binary_upgrade_* autoprewarm_* pg_buffercache_evict*`),
  "changes statistics": anyOf(`
    pg_stat_reset* pg_stat_*_reset pg_qualstats_reset pg_wait_sampling_reset_profile pg_restore_*_stats
    pg_clear_*_stats`),
  "changes files on the server": anyOf("lo_export pg_file_write pg_file_rename pg_file_unlink pg_file_sync"),
  "changes a table or an index in place": anyOf(`
    brin_summarize_* brin_desummarize_range gin_clean_pending_list heap_force_kill heap_force_freeze
    pg_truncate_visibility_map`),
  "works on another connection": anyOf(`
    dblink_exec dblink_connect dblink_connect_u dblink_disconnect dblink_open dblink_fetch dblink_close
    dblink_send_query dblink_get_result dblink_cancel_query pg_background_launch* run_command_on_*`),
  "sends data to another service": anyOf("http_post http_put http_patch http_delete query_export_to_s3"),
};

const CHANGES_SESSION = anyOf(`
  pg_advisory_lock pg_advisory_lock_shared pg_try_advisory_lock pg_try_advisory_lock_shared pg_advisory_unlock*
  setseed postgres_fdw_disconnect* hypopg_create_index hypopg_drop_index hypopg_reset* hypopg_*hide_*`);

/** What a function does that a rollback cannot undo, such as "stops other sessions". */
export function lastingEffect(name: string): string | undefined {
  return Object.keys(LASTING_EFFECTS).find((effect) => LASTING_EFFECTS[effect].test(name));
}

/** Whether a function's effect outlives a rollback, but stays within its own session. */
export function changesSession(name: string): boolean {
  return CHANGES_SESSION.test(name);
}
