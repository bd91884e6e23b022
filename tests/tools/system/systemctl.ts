// A stand-in for systemctl, after its manual: `show` prints Key=value lines, and for an unknown unit LoadState=not-found.
import { join } from "node:path";

const SCRIPT = `#!/bin/sh
PATH=/usr/bin:/bin
units=$(dirname "$0")/../units/system
[ "$TZ" = UTC ] || exit 9
for word; do case $word in --user) units=\${units%system}user ;; show|list-*) verb=$word ;; esac; done
case $verb in
  show)
    case $word in *.*) ;; *) word=$word.service ;; esac
    cat "$units/$word" 2>/dev/null || printf 'Id=%s\\nLoadState=not-found\\nActiveState=inactive\\nSubState=dead\\n' "$word" ;;
  list-unit-files) ls "$units" | sed 's/$/ enabled enabled/' ;;
  list-units)
    for file in $(grep -l ActiveState=failed "$units"/*); do
      echo "$(basename "$file")  loaded failed failed $(sed -n s/^Description=//p "$file")"
    done ;;
esac
`;

/** Puts the stand-in on a machine's PATH, with these units. A name that starts with "user/" is the user's own. */
export function installSystemctl(machine, units: Record<string, object>) {
  machine.write(join(machine.env.PATH, "systemctl"), SCRIPT, 0o755);
  for (const [name, properties] of Object.entries(units)) {
    const all = { Id: name.replace("user/", ""), LoadState: "loaded", Result: "success", ...properties };
    const lines = Object.entries(all).map(([key, value]) => `${key}=${value}\n`);
    machine.write(join(machine.root, "units", name.includes("/") ? name : `system/${name}`), lines.join(""));
  }
}

/** A job and the timer that starts it. */
export function timedJob(name: string, service = {}, timer = {}) {
  return {
    [`${name}.service`]: {
      ...{ Description: "Nightly job", Type: "oneshot", ActiveState: "inactive", SubState: "dead" },
      ...{ TriggeredBy: `${name}.timer`, ExecMainStartTimestamp: "Fri 2025-03-14 03:00:01 UTC", ExecMainStatus: 0 },
      ...service,
    },
    [`${name}.timer`]: {
      ...{ ActiveState: "active", SubState: "waiting", Triggers: `${name}.service`, NextElapseUSecMonotonic: 0 },
      ...{ LastTriggerUSec: "Fri 2025-03-14 03:00:00 UTC", NextElapseUSecRealtime: "Sat 2025-03-15 03:00:00 UTC" },
      ...timer,
    },
  };
}

export const FAILED = { ActiveState: "failed", SubState: "failed", Result: "exit-code", ExecMainStatus: 2 };
