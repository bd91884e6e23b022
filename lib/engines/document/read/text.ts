import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import type { Block, Document } from "../model.ts";
import type { ReadOptions, Source } from "./parsing/reader.ts";
import { sourceText } from "./parsing/source_text.ts";
import { expandTabs, textParagraph } from "./parsing/text.ts";

/** Lines that follow each other with no blank one between them. */
const PARAGRAPH = /^[^\S\n]*\S[^]*?(?=\n[^\S\n]*\n|(?![^]))/gm;

/** Reads plain text. A blank line ends a paragraph, and the lines inside one are kept. */
export function readText(source: Source, { encoding, forPrint, maxCharacters = Infinity }: ReadOptions): Document {
  const text = sourceText(source, encoding, MAX_DOCUMENT_BYTES).trimEnd();
  const { blocks, hasMore } = forPrint ? { blocks: printedLines(text) } : paragraphsOf(text, maxCharacters);
  const style = { isPlainText: true };
  return { sections: [{ kind: "flow", number: 1, blocks, hidden: [], style }], warnings: [], hasMore };
}

function paragraphsOf(text: string, maxCharacters: number): { blocks: Block[]; hasMore?: boolean } {
  const blocks: Block[] = [];
  let characters = 0;
  for (const [paragraph] of text.matchAll(PARAGRAPH)) {
    if (characters > maxCharacters) return { blocks, hasMore: true };
    blocks.push(textParagraph(paragraph));
    characters += paragraph.length;
  }
  return { blocks };
}

/** Every line, blank ones too. A form feed starts a new page. */
function printedLines(text: string): Block[] {
  return text.split("\f").flatMap((page) =>
    expandTabs(page).trimEnd().split("\n").map((line, index) => ({
      ...textParagraph(line || " "),
      style: { frame: { breakBefore: index === 0 }, lineHeight: 1.25 },
    }))
  );
}
