import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { ToolError } from "#base/errors.ts";
import { isoSeconds } from "#base/format_time.ts";
import { suggest } from "#base/nearest.ts";
import { decodeText } from "#base/text.ts";
import { startProgram, stopProgram } from "#sdk/programs.ts";
import { checkUnitName, type Manager } from "./systemd.ts";

interface Entry {
  __REALTIME_TIMESTAMP: string;
  /** A list of bytes when it is not printable text. */
  MESSAGE?: string | number[] | null;
  PRIORITY?: string;
}

const ALARMING_LEVELS = ["emerg", "alert", "crit", "error", "warning"];

/** A unit's entries in the journal, from the newest back to `since`. */
export async function* journalBackwards(unit: string, since: number, manager: Manager): AsyncGenerator<string[]> {
  const { settings: { journalctl, journal, logs }, signal, user } = manager;
  const logNames = Object.keys(logs);
  const orLog = logNames.length
    ? suggest(unit, logNames)
    : `For a file, add logs.${unit} = "PATH" under [system] in the config`;
  if (!journalctl) {
    throw new ToolError(
      "unavailable",
      `"${unit}" is no configured log, and this machine has no systemd journal`,
      orLog,
    );
  }
  checkUnitName(unit);
  const child = startProgram(journalctl, [
    ...journal ? [`--directory=${journal}`] : [],
    `--${user ? "user-unit" : "unit"}=${unit}`,
    ...["--reverse", "--all", "--no-pager", "--output=json", "--output-fields=MESSAGE,PRIORITY"],
  ], { signal });
  const complaint = new Response(child.stderr).text();
  let found = false;
  try {
    for await (const json of createInterface({ input: Readable.from(child.stdout) })) {
      if (!json.startsWith("{")) continue;
      found = true;
      const entry: Entry = JSON.parse(json);
      const time = Number(entry.__REALTIME_TIMESTAMP) / 1000;
      if (time < since) return;
      yield [`${isoSeconds(time)} ${describe(entry)}`];
    }
    if (!found) throw noEntries(unit, (await complaint).trim(), orLog);
  } finally {
    stopProgram(child);
  }
}

function describe({ MESSAGE, PRIORITY }: Entry): string {
  const level = ALARMING_LEVELS[Number(PRIORITY)];
  return (level ? `[${level}] ` : "") + (Array.isArray(MESSAGE) ? decodeText(Uint8Array.from(MESSAGE)) : MESSAGE ?? "");
}

function noEntries(unit: string, complaint: string, orLog: string): ToolError {
  if (/permission|not seeing messages/i.test(complaint)) {
    const remedy = "Join the group systemd-journal, and log in again";
    return new ToolError("denied", `The journal shows this user no entries of "${unit}"`, remedy);
  }
  if (complaint) return new ToolError("unavailable", `There is no systemd journal to read: ${complaint}`, orLog);
  return new ToolError("not_found", `"${unit}" is no configured log, and the journal has no entries of it`, orLog);
}
