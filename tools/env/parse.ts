/** One assignment. `doubtful` marks one whose name may really be a piece of another line's value. */
export interface Assignment {
  name: string;
  value: string;
  line: number;
  doubtful: boolean;
  unclosed: boolean;
}

/** What an env file holds. */
export interface EnvFile {
  assignments: Assignment[];
  /** The names that are assigned in comments, which is how an example marks one as optional. */
  commented: string[];
  /** The numbers of the lines that are not assignments. */
  unreadable: number[];
}

const START = /^\s*(?:export\s+)?([\w.-]+)(\s*=|:\s)[^\S\n]*/;
const COMMENTED = /^\s*#+\s*(?:export\s+)?([A-Z_][A-Z0-9_]*)=/;
const CONVENTIONAL = /^[A-Z_][A-Z0-9_]*$/;
const GOES_ON = /^(-----BEGIN [^\\]*|[{[]|.*\\)$/;
const QUOTED: Record<string, RegExp> = Object.fromEntries(
  ['"', "'", "`"].map((
    quote,
  ) => [quote, new RegExp(`${quote}((?:\\\\${quote}|[^${quote}])*)${quote}[^\\S\\n]*(?:#.*)?$`, "my")]),
);

/**
 * Parses an env file as the dotenv package does. That package cannot be used, because it keeps no line numbers. It also
 * mistakes the last line of an unquoted key, which ends in "=", for a name.
 */
export function parseEnvFile(source: string): EnvFile {
  const text = source.replace(/\r\n?/g, "\n");
  const lines = text.split("\n");
  const file: EnvFile = { assignments: [], commented: [], unreadable: [] };
  let [position, end] = [0, 0];
  let [afterJunk, afterOpenQuote] = [false, false];
  for (const [index, line] of lines.entries()) {
    const start = position;
    position += line.length + 1;
    if (start < end) continue;
    const [head, name, sign] = START.exec(line) ?? [];
    if (head === undefined) {
      const commented = COMMENTED.exec(line)?.[1];
      if (commented) file.commented.push(commented);
      afterJunk = !/^\s*(#|$)/.test(line);
      if (afterJunk) file.unreadable.push(index + 1);
      continue;
    }
    const { value, length, unclosed } = valueAt(text, start + head.length, line.slice(head.length));
    end = start + head.length + length;
    const isOdd = (afterJunk || !sign.endsWith("=")) && !(CONVENTIONAL.test(name) && (value || name.includes("_")));
    const doubtful: boolean = afterOpenQuote || isOdd || looksEncoded(name, value);
    file.assignments.push({ name, value, line: index + 1, doubtful, unclosed });
    afterOpenQuote ||= unclosed;
    afterJunk = doubtful || GOES_ON.test(value);
  }
  return file;
}

function valueAt(text: string, start: number, rest: string): { value: string; length: number; unclosed: boolean } {
  const pattern = QUOTED[rest[0]];
  if (pattern) pattern.lastIndex = start;
  const quoted = pattern?.exec(text);
  const bare = rest.split("#", 1)[0].trim();
  const inner = quoted?.[1] ?? bare.replace(/^(["'`])(.*)\1$/, "$2");
  return {
    value: rest[0] === '"' ? inner.replaceAll("\\n", "\n").replaceAll("\\r", "\r") : inner,
    length: quoted?.[0].length ?? rest.length,
    unclosed: Boolean(pattern) && !quoted && !rest.includes(rest[0], 1),
  };
}

/** Whether a line is more likely base64 or base32, with its padding, than a name and an empty value. */
function looksEncoded(name: string, value: string): boolean {
  if (!/^=*$/.test(value)) return false;
  const isWords = /^[A-Z0-9]*_[A-Z0-9_]*$|^[A-Z]+$|^[a-z_.]+$/.test(name);
  return value !== "" || (name.length >= 12 && !isWords);
}
