import { chunkBy } from "#base/lists.ts";
import type { Run } from "../model.ts";
import { withScriptsSpelled } from "../scripts.ts";
import { placeholderOf } from "./labels.ts";

/** Something that runs can share. `of` gives a run's value of it, and `wrap` marks the text of those that have one. */
interface Mark {
  of(run: Run): string | boolean | undefined;
  wrap(text: string, value: string | true): string;
}

/** From the outermost to the innermost. */
const MARKS: Mark[] = [
  { of: ({ inserted }) => inserted, wrap: (text) => `<ins>${text}</ins>` },
  { of: ({ struck }) => struck, wrap: (text) => `~~${text}~~` },
  { of: addressOf, wrap: (text, address) => spellsOut(text, String(address)) ? text : link(text, String(address)) },
  { of: ({ bold }) => bold, wrap: (text) => `**${text}**` },
  { of: ({ italic }) => italic, wrap: (text) => `*${text}*` },
];

/** Runs as Markdown, with their marks. */
export function runsMarkdown(runs: Run[]): string {
  return withMarks(withScriptsSpelled(runs), MARKS.filter((mark) => runs.some(mark.of)));
}

/** Keeps text that looks like a tag or an image from becoming one. */
export function escapeTags(text: string): string {
  return text.replace(/<(?=\/?[a-z][a-z\d]*(\s[^<>]*)?\/?>|!--)|!(?=\[)/gi, "\\$&");
}

/** Also keeps text from passing for struck text, a link or a footnote's mark. */
export function escapeText(text: string): string {
  return escapeTags(text).replace(/~(?=~)|(?<=~)~|(?<=\])\(|\[(?=\^)/g, "\\$&");
}

/** The mark of a footnote, in the text and before the note. */
export function footnoteMark(id: string): string {
  return `[^${id.replace(/[\s[\]]/g, "-")}]`;
}

/** More backticks than any in a row in this code, and at least `least`. */
export function fenceFor(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));
}

function withMarks(runs: Run[], [mark, ...inner]: Mark[]): string {
  if (!mark) return chunkBy(runs, (run, [first]) => canJoin(run, first)).map(unmarked).join("");
  const valueOf = (run: Run): string | boolean => mark.of(run) || false;
  return chunkBy(runs, (run, [first]) => valueOf(run) === valueOf(first)).map((group) => {
    const text = withMarks(group, inner);
    const value = valueOf(group[0]);
    const core = text.trim();
    // Markdown ignores a mark that has a space on its inner side.
    return value && core ? text.replace(core, () => mark.wrap(core, value)) : text;
  }).join("");
}

function canJoin(a: Run, b: Run): boolean {
  return [a, b].every(({ picture, footnote, latex }) => !picture && !footnote && !latex) && !a.code === !b.code;
}

function unmarked(runs: Run[]): string {
  const [{ picture, footnote, latex, code }] = runs;
  if (picture) return escapeText(placeholderOf(picture));
  if (footnote) return footnoteMark(footnote);
  if (latex) return `$${latex}$`;
  const text = runs.map((run) => run.text).join("");
  if (!code || !text.trim()) return escapeText(text);
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + text.replaceAll("\n", " ") + padding + fence;
}

/** Markdown has no anchors to lead to, and an address that runs a script or holds a file is of no use to a reader. */
function addressOf({ link, footnote }: Run): string | undefined {
  if (!link || footnote || link.startsWith("#")) return undefined;
  return /^(javascript|vbscript|data):$/.test(URL.parse(link)?.protocol ?? "") ? undefined : link;
}

/** Whether a link's text already is its address, ignoring the scheme and surrounding punctuation. */
function spellsOut(text: string, address: string): boolean {
  const core = (some: string): string =>
    some.toLowerCase().replace(/\s/g, "").replace(/^\W*(https?:\/\/|mailto:)?(www\.)?|\W+$/g, "");
  return core(text) === core(address);
}

function link(text: string, address: string): string {
  const target = address.replace(/[\s<>\\]/g, encodeURIComponent).replace(/[()]/g, "\\$&");
  return `[${text}](${target})`;
}
