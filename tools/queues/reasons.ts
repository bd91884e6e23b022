import { shorten } from "#base/format.ts";

/** Failures that differ only in their ids, numbers, paths and quoted names. */
export interface ReasonGroup {
  /** The message of the newest failure. */
  reason: string;
  count: number;
  /** The newest few. */
  ids: string[];
}

const REASON_CHARS = 300;
const EXAMPLES = 3;
const QUOTED = /(?<!\w)(["'`]).*?\1(?!\w)/g;
// A number after one of these words identifies the kind of failure. Any other number identifies only the job.
const BEFORE_A_CODE = /^(code|status|statuscode|http|errno|error|signal|exit|exited|returned|responded)\W*$/i;
const PARTICULAR = /[\d/\\@]|\w\.\w/;

/** Collects failures, newest first, into groups. */
export class Reasons {
  #groups = new Map<string, ReasonGroup>();

  add(id: string, failedReason = "(no reason was recorded)"): void {
    const reason = oneLine(failedReason, REASON_CHARS);
    const kind = kindOf(reason);
    const group = this.#groups.get(kind) ?? { reason, count: 0, ids: [] };
    this.#groups.set(kind, group);
    if (++group.count <= EXAMPLES) group.ids.push(id);
  }

  /** The largest first. */
  groups(): ReasonGroup[] {
    return [...this.#groups.values()].sort((a, b) => b.count - a.count);
  }
}

/** The start of a text, with its line breaks as spaces. */
export function oneLine(text: string, length: number): string {
  return shorten(shorten(text, length * 4).replace(/\s+/g, " ").trim(), length);
}

function kindOf(reason: string): string {
  const words = reason.replace(QUOTED, "0").split(" ");
  const isCode = (word: string, at: number): boolean =>
    /^\W?\d{1,3}\W*$/.test(word) && BEFORE_A_CODE.test(words[at - 1] ?? "code");
  return words.map((word, at) => PARTICULAR.test(word) && !isCode(word, at) ? "#" : word).join(" ");
}
