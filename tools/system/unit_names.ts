import { ToolError } from "#base/errors.ts";

/** What is asked of systemd about each unit. */
export const UNIT_PROPERTIES: string[] = [
  ...["Id", "Description", "LoadState", "ActiveState", "SubState", "UnitFileState", "Result", "Type"],
  ...["NRestarts", "Job", "StateChangeTimestamp", "StateChangeTimestampMonotonic"],
  ...["ExecMainStartTimestamp", "ExecMainStartTimestampMonotonic", "ExecMainCode", "ExecMainStatus"],
  ...["ExecCondition", "ExecStartPre", "ExecStart", "ExecStartPost", "ExecStopPost"],
  ...["ConditionResult", "ConditionTimestamp", "AssertResult", "AssertTimestamp", "Requires", "Requisite", "BindsTo"],
  ...["Triggers", "TriggeredBy", "LastTriggerUSec", "LastTriggerUSecMonotonic"],
  ...["NextElapseUSecRealtime", "NextElapseUSecMonotonic"],
];

/** Returns a unit's name, and refuses one that systemd would take for a pattern, a path or an option. */
export function checkUnitName(name: string): string {
  if (/^[\w:.@\\][\w:.@\\-]{0,255}$/.test(name)) return name;
  const remedy = `Give one such as "nginx" or "backup.timer"`;
  throw new ToolError("invalid_input", `"${name}" is not the name of a unit`, remedy);
}
