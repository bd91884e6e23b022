// Inside toolbox, a secret is replaced by a mark. The mark becomes the mask just before the result is sent. A sandbox
// can therefore mask a text before it cuts or searches it, and the host can still tell that something was masked.

/** What a caller sees in a secret's place. */
export const MASK = "***";

// A noncharacter, which Unicode reserves for a program's internal use.
const MARKER = "\ufdd0";

/** Replaces a secret inside toolbox. It has the length of the mask, so that sizes and columns stay correct. */
export const MARK = `*${MARKER}*`;

/** The line with which a result says that it masked something. */
export const MASKED_NOTE = `[Secrets are masked as ${MASK}. Do not write that back]`;

/** The characters of a text from `start` to before `end`. */
export type Span = [start: number, end: number];

/** Whether a secret was taken out of this text. */
export function hasMark(text: string): boolean {
  return text.includes(MARKER);
}

/** Turns each mark into the mask. */
export function showMarks(text: string): string {
  return text.replaceAll(MARKER, "*");
}

/** Separates the note on masking from a result, so that the rest can be parsed as JSON. */
export function splitOffNote(result: string): { text: string; note?: string } {
  const parts = result.split(`\n${MASKED_NOTE}`);
  return { text: parts.join(""), note: parts.length > 1 ? MASKED_NOTE : undefined };
}

/** The span of a match's group, or of all of it. The pattern needs the flag `d`. */
export function spanOf(match: RegExpExecArray, group = 0): Span {
  return match.indices![group] as Span;
}

/** Marks spans in a text that was joined from parts, and returns the parts. Line numbers do not change. */
export function markSpans(parts: string[], separator: string, spans: Span[]): string[] {
  const merged = mergeSpans(spans);
  let [offset, next] = [0, 0];
  return parts.map((part) => {
    let [marked, copied] = ["", 0];
    for (; next < merged.length && merged[next][0] < offset + part.length; next++) {
      const [start, end] = [Math.max(merged[next][0] - offset, 0), Math.max(merged[next][1] - offset, 0)];
      marked += part.slice(copied, start) + part.slice(start, end).replace(/\S[^\r\n]*/g, MARK);
      copied = end;
      if (end > part.length) break;
    }
    offset += part.length + separator.length;
    return marked + part.slice(copied);
  });
}

function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
