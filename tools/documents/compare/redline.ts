// The second version, with the removed text struck out and the new text underlined.
import { chunkBy } from "#base/lists.ts";
import type { Document, Run } from "#engines/document/model.ts";
import type { DocumentContext } from "../settings.ts";
import type { Edit, Span } from "./edits.ts";
import { textOf } from "./tokens.ts";
import type { Version, Word } from "./version.ts";

interface Compared {
  first: Version;
  second: Version;
  edits: Edit[];
}

const STRUCK_COLOR = "#b3261e";

/** The redline in the format that `output` names. What the typesetter cannot print is added to `warnings`. */
export async function writeRedline(
  compared: Compared,
  { output, warnings }: { output: string; warnings: string[] },
  { settings: { fontFolders }, signal }: DocumentContext,
): Promise<string | Uint8Array> {
  const document = redlineOf(compared);
  if (!/\.pdf$/i.test(output)) return (await import("#engines/document/write/html.ts")).writeHtml(document);
  const [{ Draft }, { loadMupdf }] = await Promise.all([
    import("#engines/document/typeset/draft.ts"),
    import("#engines/mupdf.ts"),
  ]);
  using draft = new Draft(await loadMupdf(), { fontFolders, signal });
  const pdf = draft.write(await draft.typeset(document, "The redline"));
  if (draft.fonts.missing.size > 0) warnings.push("No font has some of the redline's characters. Write it as HTML.");
  return pdf;
}

/** Fills the second version's empty blocks. */
function redlineOf({ first, second, edits }: Compared): Document {
  const { words, blocks } = second;
  const inserted = new Set(edits.flatMap(({ after }) => words.slice(after.start, after.end)));
  const inFirstOrder = edits.toSorted((a, b) => a.before.start - b.before.start);
  const removals = Map.groupBy(inFirstOrder, ({ left, after }) => left ?? after.start);
  const closing: Run[] = [];
  for (let at = 0; at <= words.length; at++) {
    const [previous, word]: (Word | undefined)[] = [words[at - 1], words[at]];
    for (const { before, after } of removals.get(at) ?? []) {
      const isReplaced = after.start === at && after.end > at;
      const endsPrevious = previous && !isReplaced && !startsPassage(first, before.start);
      const runs = (endsPrevious ? previous : word)?.passage.block.runs ?? closing;
      if (before.end > before.start) runs.push(struckRun(first, before));
    }
    if (word) append(word.passage.block.runs, { text: word.text, inserted: inserted.has(word) });
  }
  const all = closing.length > 0 ? [...blocks, { kind: "paragraph" as const, runs: closing }] : blocks;
  return { title: "Redline", sections: [{ kind: "flow", number: 1, blocks: all, hidden: [] }], warnings: [] };
}

function startsPassage({ words }: Version, at: number): boolean {
  return words[at]?.passage !== words[at - 1]?.passage;
}

/** Whole paragraphs that were removed keep their own lines. */
function struckRun(first: Version, { start, end }: Span): Run {
  const passages = chunkBy(first.words.slice(start, end), (word, [head]) => word.passage === head.passage);
  const isWhole = startsPassage(first, start) && startsPassage(first, end);
  const text = passages.map(textOf).join("\n") + (isWhole ? "\n" : "");
  return { text, struck: true, style: { color: STRUCK_COLOR } };
}

function append(runs: Run[], run: Run): void {
  const last = runs.at(-1);
  if (last && !last.struck && last.inserted === run.inserted) last.text += run.text;
  else runs.push(run);
}
