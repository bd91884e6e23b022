import { ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { defineTool, inputFile } from "#sdk";

const CHUNK_BYTES = 4 * 1024 * 1024;
const MAX_BYTES = 1024 ** 3;

export const wordCount = defineTool({
  name: "word_count",
  description: "Count the words, lines and characters of a text file.",
  effect: "reads",
  input: { path: inputFile() },
  positional: ["path"],
  async run({ path }, { read, progress, stat }) {
    const { bytes } = await stat(path);
    const decoder = new TextDecoder();
    const counts = { words: 0, lines: 0, characters: 0 };
    let last = "\n";
    for (let start = 0;; start += CHUNK_BYTES) {
      const chunk = await read(path, { start, length: CHUNK_BYTES, maxBytes: MAX_BYTES });
      const more = chunk.length === CHUNK_BYTES;
      const text = decoder.decode(chunk, { stream: more });
      if (text.includes("\0") || (start === 0 && text.startsWith("%PDF-"))) throw notText(path);
      const joined = last + text;
      counts.words += count(joined, /\s\S/g);
      counts.lines += count(joined, /\n[^]|\r[^\n]/g, true);
      counts.characters += text.length - count(text, /[\ud800-\udbff]/g) - count(joined, /\r\n/g);
      last = joined.at(-1)!;
      if (!more) return { path, ...counts };
      progress(start + CHUNK_BYTES, bytes);
    }
  },
  render: ({ words, lines, characters }) =>
    `${plural(words, "word")}, ${plural(lines, "line")}, ${plural(characters, "character")}`,
});

/** Counts the matches of a two-character pattern, which may overlap if asked, without keeping them. */
function count(text: string, pattern: RegExp, overlapping = false): number {
  let matches = 0;
  while (pattern.test(text)) {
    matches++;
    if (overlapping) pattern.lastIndex--;
  }
  return matches;
}

function notText(path: string): ToolError {
  return new ToolError("invalid_input", `${path} is not UTF-8 text`, "Save it as UTF-8; for a PDF, use extract_pdf");
}
