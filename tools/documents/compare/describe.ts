import { type Edit, lengthOf, type Span } from "./edits.ts";
import { textOf } from "./tokens.ts";
import type { Version } from "./version.ts";

/** One change, as `compare_documents` returns it. */
export interface Change {
  kind: "added" | "removed" | "changed" | "moved";
  before: string;
  after: string;
  /** Its clause, heading and page: in the first version for what was removed, and otherwise in the second. */
  place: string;
  moved_from?: string;
  /** The words of its paragraph just before it, and just after it. */
  context: [string, string];
}

const CONTEXT_TOKENS = 6;

/** An edit in words. */
export function describe(edit: Edit, first: Version, second: Version): Change {
  const kind = kindOf(edit);
  const [version, span] = kind === "removed" ? [first, edit.before] : [second, edit.after];
  const quote = ({ words }: Version, { start, end }: Span): string => textOf(words.slice(start, end)).trim();
  return {
    kind,
    before: quote(first, edit.before),
    after: quote(second, edit.after),
    place: version.words[span.start].passage.place,
    ...kind === "moved" && { moved_from: first.words[edit.before.start].passage.place },
    context: contextOf(version, span),
  };
}

function kindOf({ before, after, left }: Edit): Change["kind"] {
  if (left !== undefined) return "moved";
  if (lengthOf(before) === 0) return "added";
  return lengthOf(after) === 0 ? "removed" : "changed";
}

function contextOf({ words }: Version, { start, end }: Span): [string, string] {
  const [head, last] = [words[start], words[end - 1]];
  const lead = words.slice(Math.max(start - CONTEXT_TOKENS, 0), start).filter(({ passage }) =>
    passage === head.passage
  );
  const tail = words.slice(end, end + CONTEXT_TOKENS).filter(({ passage }) => passage === last.passage);
  return [textOf(lead), `${last.text.endsWith(" ") ? " " : ""}${textOf(tail)}`.trimEnd()];
}
