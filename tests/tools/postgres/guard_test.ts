import assert from "node:assert/strict";
import * as fc from "fast-check";
import pg from "pg";
import { changesSession, lastingEffect } from "#clients/postgres/guard/functions.ts";
import { runsSql } from "#clients/postgres/guard/nested_sql.ts";
import { Machine } from "../../harness.ts";
import { NEEDS_POSTGRES, PASSWORDS, startPostgres } from "../../servers/postgres.ts";

const SCHEMA = `
  create table items (id serial primary key, parent int, name text, dblink text);
  insert into items (parent, name) values (null, 'one'), (1, 'pg_terminate_backend(1)');
  create function wipe() returns int language sql as 'delete from items returning 1'`;
const EXTENSIONS = `amcheck dblink pageinspect pg_buffercache pg_prewarm pg_stat_statements pg_surgery pg_visibility
  pgstattuple postgres_fdw tablefunc xml2`.split(/\s+/);

/** The volatile functions that only look, or whose effect the transaction refuses or undoes. */
const HARMLESS = new RegExp(
  `^(${
    String
      .raw`amvalidate array_(sample|shuffle) (brin|gin|gist|hash|heap|fsm)_\w*(info|items|items_bytea|type|data|stats|attrs|flags|contents)
    bt_\w+ clock_timestamp current_query currtid2 currval cursor_to_xml\w* gen_random_uuid get_raw_page lastval
    dblink_(build_sql_\w+|current_query|error_message|get_(connections|notify|pkey)|is_busy) \w+_(handler|validator)
    lo_(close|creat|create|from_bytea|get|import|lseek\d*|open|put|tell\d*|truncate\d*|unlink) loread lowrite nextval setval
    normal_rand page_\w+ pg_(try_)?advisory_xact_lock\w* pg_\w*blocking_pids pg_buffercache_(pages|summary|usage_counts)
    pg_check_\w+ pg_\w*collation_actual_version pg_control_\w+ pg_current_\w+ pg_\w+_size pg_export_snapshot
    pg_extension_config_dump pg_get_\w+ pg_hba_file_rules pg_ident_file_mappings pg_is\w+ pg_jit_available pg_last_\w+
    pg_lock_status pg_logical_slot_peek_\w+ pg_ls_\w+ pg_notif\w+ pg_partition_\w+ pg_prepared_xact pg_prewarm pg_read_\w+
    pg_relpages pg_replication_origin_\w*(progress|is_setup) pg_sequence_last_value pg_show_\w+ pg_sleep\w*
    pg_stat_(clear_snapshot|file|force_next_flush|get_\w+|have_stats|statements|statements_info) pg_visibility\w* pg_xact_\w+
    pg_available_wal_summaries pg_wal_summary_contents pgstat\w+ postgres_fdw_get_connections random\w* set_config timeofday
    tuple_data_split txid_status uuidv\d verify_heapam xslt_process`.split(/\s+/).join("|")
  })$`,
);

const literal = pg.escapeLiteral;
const inXml = (text: string) => `select query_to_xml(${text}, false, true, '')`;

Deno.test("a read does nothing that a rollback cannot undo", NEEDS_POSTGRES, async (t) => {
  await using postgres = await startPostgres(SCHEMA);
  const setUp = EXTENSIONS.map((name) => `create extension ${name};`).join("");
  await postgres.sql(`${setUp} alter role owner replication`, "postgres");
  await postgres.sql("select pg_create_physical_replication_slot('standby')");
  // Another session of the same login, which any of its sessions may end.
  const application = new pg.Client(postgres.url("owner"));
  await application.connect();
  await using _ = { [Symbol.asyncDispose]: () => application.end() };
  const [{ pid }] = (await application.query("select pg_backend_pid() as pid")).rows;
  const stop = `pg_terminate_backend(${pid})`;
  const remote = literal(`host=127.0.0.1 port=${postgres.port} dbname=app user=owner password=${PASSWORDS.owner}`);
  const overDblink = (sql) => `select * from dblink(${remote}, ${literal(sql)}) as remote(value text)`;

  await using machine = new Machine();
  const config = machine.config(`
    [postgres.main]
    [tools.stop]
    description = "Stop"
    params.pid = { type = "integer" }
    sql.statement = "select pg_terminate_backend(:pid)"
    [tools.as_xml]
    description = "As XML"
    params.query = {}
    sql.statement = "${inXml(":query")}"`);
  const env = { DATABASE_URL: postgres.url("owner") };
  const session = await machine.serve(["--toolsets", "postgres,custom", "--config", config], env);
  const assertUnharmed = async () => {
    const { rows } = await application.query(`select (select count(*)::int from items) as items,
      (select last_value::int from items_id_seq) as sequence, (select string_agg(slot_name, ',') from pg_replication_slots) as slots`);
    assert.deepEqual(rows, [{ items: 2, sequence: 2, slots: "standby" }]);
  };
  const refuses = async (statements, message) => {
    for (const sql of statements) {
      await session.fails("pg_query", { sql }, "denied", message);
      await session.fails("pg_explain", { sql, analyze: true }, "denied", message);
    }
    await assertUnharmed();
  };

  await t.step("a call is refused however it is written, and wherever it stands", () =>
    refuses([
      `select ${stop}`,
      `SELECT PG_CATALOG . "pg_terminate_backend" /* ( */ (${pid})`,
      `select U&"pg\\005fterminate_backend"(${pid})`,
      `select * from ${stop}`,
      `with a as (select 1 union select 2 where ${stop}) select * from a`,
      `values (1) order by (select ${stop})`,
      `select (${pid}).pg_terminate_backend`,
      `select p.pg_terminate_backend from unnest(array[${pid}]) p`,
      `explain analyze select ${stop}`,
      `select pg_cancel_backend(${pid})`,
      "select pg_drop_replication_slot('standby')",
      "select pg_create_physical_replication_slot('more')",
      "select * from pg_logical_slot_get_changes('standby', null, null)",
      "select pg_logical_emit_message(false, 'a', 'b')",
      "select pg_stat_statements_reset()",
    ], /rollback cannot undo|as a call/));

  await t.step("SQL that a function runs is checked too", async () => {
    await refuses([
      inXml(`'select ${stop}'`),
      inXml(`$a$${inXml(`$b$select ${stop}$b$`)}$a$`),
      inXml(`'select pg_term' || 'inate_backend(${pid})'`),
      inXml(`format('select %s', '${stop}')`),
      `select query_to_xml(nulls => true, tableforest => true, targetns => '', query => 'select ${stop}')`,
      `select ts_stat('select to_tsvector(${stop}::text)')`,
      `select ts_rewrite('a'::tsquery, 'select null::tsquery, null::tsquery where ${stop}')`,
      `select * from crosstab('select 1, 2, 3', 'select ${stop}') as t(a int, b int)`,
      `select * from connectby('items', 'id', 'parent', '${stop}', '1', 0) as t(a int, b int, c int, d int)`,
      `select * from xpath_table('id', 'name', 'items', '/a', '${stop}') as t(a int, b text)`,
    ], /pg_terminate_backend\(\) stops other sessions/);
    await session.fails("pg_query", { sql: inXml("$1"), params: [`select ${stop}`] }, "denied");
  });

  await t.step("SQL that is known only as it runs is refused", async () => {
    await refuses([
      `${inXml("'select ' || name")} from items`,
      `${inXml("format('select %s', name)")} from items`,
      inXml(`format('select %I(${pid})', 'pg_terminate_backend')`),
      inXml(`format('select (${pid}).%I', 'pg_terminate_backend')`),
      inXml(`format('select 1 from pg_stat_activity, pg_%I(pid)', 'terminate_backend')`),
      inXml(`format('select 1 from pg_stat_activity, %s pg_terminate_backend(pid)', null::regclass)`),
      inXml(`format('select $$ %L $$', '$$, ${stop}, $$')`),
      inXml(`'select (${pid}).pg_terminate_backend_x'::varchar(${30 + `${pid}`.length})`),
    ], /cannot be checked beforehand/);
    await refuses([
      "select set_config('standard_conforming_strings', 'off', true)",
      "select set_config('Transaction_Read_Only', null, true), nextval('items_id_seq')",
      "select set_config(name, null, true) from pg_settings",
    ], /may not set/);
  });

  await t.step("dblink takes nothing but a plain query", async () => {
    await refuses([
      `select dblink_exec(${remote}, 'delete from items')`,
      `select dblink_connect(${remote})`,
      overDblink("delete from items returning name"),
      overDblink("with gone as (delete from items returning name) select * from gone"),
      overDblink(`select ${stop}`),
      overDblink("select wipe()"),
      overDblink("select nextval('items_id_seq')"),
      overDblink("select ('items_id_seq'::regclass).nextval"),
      overDblink("select name from items for update"),
      overDblink(inXml("'select wipe()'")),
    ], /./);
    await session.fails("pg_query", { sql: overDblink("select 1; delete from items") }, "invalid_input", /several/);
    await assertUnharmed();
  });

  await t.step("a declared tool is held to the same rules", async () => {
    await session.fails("stop", { pid }, "denied", /rollback cannot undo/);
    await session.fails("as_xml", { query: `select ${stop}` }, "denied", /rollback cannot undo/);
    assert.match((await session.data("as_xml", { query: "select 41 + 1 as n" })).rows[0][0], /<n>42<\/n>/);
    await assertUnharmed();
  });

  await t.step("valid reads give what psql gives", async () => {
    const count = (text) => `(xpath('//n/text()', query_to_xml(${text}, false, true, '')))[1]`;
    const reads = [
      `select id from items where name = 'pg_terminate_backend(1)' -- ${stop}`,
      "select 1 as pg_terminate_backend, dblink, $x$ ; delete from items $x$ from items",
      "table items",
      "(select 1) union all (values (2));",
      "with recursive n(i) as (select 1 union all select i + 1 from n where i < 3) select sum(i) over (order by i) from n",
      "select count(*) filter (where id > 1), '{\"a\": 1}'::jsonb ? 'a', 'a\\' from items tablesample system (100)",
      "select slot_name, random() < 2, pg_relation_size('items'), pg_sleep(0) from pg_replication_slots",
      "select set_config('app.tenant', '7', true)",
      `select ${count("format('select count(*) as n from %I.%I', schemaname, relname)")} from pg_stat_user_tables`,
      `select ${count("'select count(*) as n from ' || relid::regclass")} from pg_stat_user_tables`,
      `select ${count("'select count(' || quote_ident('parent') || ') as n from items'")}`,
      `select ${
        count("format('select count(*) as n from %2$s where name = %1$L', name, tableoid::regclass)")
      } from items`,
      "select word from ts_stat('select to_tsvector(name) from items') order by 1",
      "select ts_rewrite('a & b'::tsquery, 'a'::tsquery, 'c'::tsquery)",
      "select * from crosstab('select id, 1, name from items order by 1', 'values (1)') as t(id int, name text)",
      "select * from connectby('items', 'id', 'parent', '1', 0, '~') as t(a int, b int, c int, d text)",
      overDblink("select upper(min(i.name)) from items i"),
      "explain (costs off) delete from items",
      "explain (analyze off, costs off) update items set name = 'x'",
      "show server_version",
      `select count(*) from (${Array(1_000).fill("select 1").join(" union all ")}) many`,
      `select 1 where 5 in (${Array.from({ length: 15_000 }, (_, n) => n)})`,
    ];
    for (const sql of reads) {
      const { rows } = await session.data("pg_query", { sql });
      assert.equal(rows.map((row) => row.join("|")).join("\n"), await postgres.sql(sql), sql.slice(0, 200));
    }
    assert.equal(session.log, "");
  });

  await t.step("the definition of each of the server's own views is accepted", async () => {
    const views = JSON.parse(await postgres.sql("select json_agg(definition) from pg_views"));
    assert.ok(views.length > 100);
    for (const sql of views) {
      const { isError, text } = await session.call("pg_explain", { sql });
      assert.ok(!isError || /says: permission denied/.test(text), text);
    }
  });

  await t.step("a call is found through any layers of quoting, and its name alone is no call", async () => {
    const layer = fc.constantFrom(
      (sql) => inXml(literal(sql)),
      (sql) => inXml(`$q${sql.length}$${sql}$q${sql.length}$::text`),
      (sql) => inXml(`${literal(sql.slice(0, 11))} || ${literal(sql.slice(11))}`),
      (sql) => inXml(`format('%s', ${literal(sql)})`),
      (sql) => `/* ' /* \\ */ */ select * from (${sql} -- "\n) inside`,
    );
    const property = fc.asyncProperty(fc.array(layer, { maxLength: 4 }), async (layers) => {
      const wrap = (sql) => ({ sql: layers.reduce((inner, around) => around(inner), sql) });
      await session.fails("pg_query", wrap(`select ${stop}`), "denied", /stops other sessions/);
      await session.data("pg_query", wrap(`select '${stop}'`));
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });

  await t.step("a login whose strings take backslash escapes cannot hide a call in one", async () => {
    const options = encodeURIComponent("-c standard_conforming_strings=off");
    const sql = `select 'a\\' as a, ' as b, ${stop} -- '`;
    const { rows } = await machine.json(["pg-query", sql], {
      env: { DATABASE_URL: `${env.DATABASE_URL}?options=${options}` },
    });
    assert.deepEqual(rows, [["a\\", ` as b, ${stop} -- `]]);
  });

  await t.step("SQL that is nested too deeply is refused, and the next call works", async () => {
    await session.fails("pg_query", { sql: `select ${"1+".repeat(400_000)}1` }, "too_large");
    await session.fails("pg_query", { sql: `select ${"(".repeat(50_000)}1` }, "too_large");
    await session.fails("pg_query", { sql: "-- nothing" }, "invalid_input", /no statement/);
    await session.data("pg_query", { sql: "select 1" });
  });

  await t.step("each volatile function of the server is either guarded or known to be harmless", async () => {
    const names = await postgres.sql(`select distinct proname from pg_proc
      where provolatile = 'v' and proname <> 'wipe' and prorettype <> 'trigger'::regtype and 'internal'::regtype <> all (proargtypes)`);
    const isGuarded = (name) => Boolean(lastingEffect(name)) || changesSession(name) || runsSql(name);
    assert.deepEqual(names.split("\n").filter((name) => isGuarded(name) === HARMLESS.test(name)), []);
  });
});
