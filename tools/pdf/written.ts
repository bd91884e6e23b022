import { formatBytes } from "#base/format.ts";
import type { Published } from "#sdk";

/** What every editing tool says of its result, besides the files. */
export interface Remarks {
  encrypted: boolean;
  warnings: string[];
}

/** A result's text: its summary, the file, any further lines, and the warnings. */
export function describeWritten(data: Published & Remarks, summary: string, details: string[] = []): string {
  const file = `${data.output} (${formatBytes(data.bytes)}${data.encrypted ? ", protected" : ""})`;
  return [`${summary}: ${file}`, ...details, ...warningLines(data)].join("\n");
}

/** A result's warnings, one to a line. */
export function warningLines({ warnings }: Remarks): string[] {
  return warnings.map((warning) => `Warning: ${warning}`);
}

/** The first few of some names, and a count of the rest. */
export function listSome(names: string[], most = 10): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
