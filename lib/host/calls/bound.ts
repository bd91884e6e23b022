import { cutAt } from "#base/format.ts";
import { hasMark, MASKED_NOTE, showMarks } from "#base/secrets/marks.ts";
import type { AnyTool } from "#sdk/tool.ts";
import { renderInView } from "./view.ts";

type Data = Record<string, unknown>;

/** Renders a result in at most `maxChars`, and ends it by saying what is masked and how to get the rest. */
export function renderBounded(
  tool: AnyTool,
  { data, input }: { data: Data; input: Data },
  { maxChars, isCompact, mark }: { maxChars: number; isCompact: boolean; mark: (text: string) => string },
): { data: Data; text: string } {
  const start = Number(input.offset ?? 0);
  const field = [tool.paged ?? []].flat().find((name) => name in data) ?? "";
  const whole = data[field];
  const rest = typeof whole === "string" ? whole.slice(start) : Array.isArray(whole) ? whole : undefined;
  // Masking changes the length of a text, so the host computes the next offset, even if the tool gave one.
  const stopsShort = typeof rest === "string" && "next_offset" in data;

  const keeping = (count: number): { data: Data; body: string; hint: string } => {
    const part = rest === undefined ? data : {
      ...data,
      [field]: rest.slice(0, count),
      ...(count < rest.length || stopsShort) &&
        { next_offset: start + count, ..."truncated" in data && { truncated: true } },
    };
    const goesOn = tool.paged && typeof part.next_offset === "number";
    const body = mark(renderInView((view) => tool.render(part, input, view), isCompact));
    const hint = noteOn(body) + (goesOn ? `\n${moreHint(part.next_offset)}` : "");
    return { data: part, body, hint };
  };
  const fits = ({ body, hint }: { body: string; hint: string }): boolean => body.length + hint.length <= maxChars;

  let result = keeping(rest?.length ?? 0);
  if (!fits(result) && rest?.length) {
    const most = largest(Math.min(rest.length, maxChars), (count) => fits(keeping(count)));
    result = keeping(typeof rest === "string" ? endOfLine(rest, most) : most);
  }
  const body = fit(
    result.body,
    maxChars - result.hint.length,
    tool.narrow ?? "Ask for less, or raise max_output_chars",
  );
  const json = JSON.stringify(result.data);
  const shown = hasMark(json) ? { ...JSON.parse(showMarks(json)), masked: true } : result.data;
  return { data: shown, text: showMarks(body) + result.hint };
}

/** Like `fit`, for a text in which secrets may be marked. If any are, it ends with a notice. */
export function fitMarked(text: string, maxChars: number, advice: string): string {
  const note = noteOn(text);
  return showMarks(fit(text, maxChars - note.length, advice)) + note;
}

function noteOn(text: string): string {
  return hasMark(text) ? `\n${MASKED_NOTE}` : "";
}

/** The last line of a result that has more parts. */
export function moreHint(offset: unknown): string {
  return `[More: call again with offset=${offset}]`;
}

/** Cuts a text that is too long, and says so with the advice given. */
export function fit(text: string, maxChars: number, advice: string): string {
  if (text.length <= maxChars) return text;
  const note = `\n[Cut from ${text.length} characters. ${advice}]`;
  return text.slice(0, endOfLine(text, Math.max(maxChars - note.length, 0))) + note;
}

/** The largest count from 1 to `most` that fits, or 1, so that paging always moves on. */
function largest(most: number, fits: (count: number) => boolean): number {
  let [low, high] = [1, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Where to cut within `length`: after a line, if one ends near there. */
function endOfLine(text: string, length: number): number {
  const end = text.lastIndexOf("\n", length - 1) + 1;
  return end > length * 0.8 ? end : cutAt(text, length).length || length;
}
