import { stripVTControlCharacters } from "node:util";
import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { decodeText } from "#base/text.ts";
import { MAX_TEXT_BYTES } from "../../limits.ts";
import type { Source } from "./reader.ts";

const SAMPLED_CHARACTERS = 8192;
/** The largest fraction of control characters in a text. */
const MOST_CONTROLS = 0.02;

/** The text of a file, with "\n" for every kind of line end. Throws if the file is binary. */
export function sourceText({ name, bytes }: Source, encoding?: string, maxBytes = MAX_TEXT_BYTES): string {
  if (bytes.length > maxBytes) {
    throw new ToolError("too_large", `${name} is past the limit of ${formatBytes(maxBytes)}`, "Split it");
  }
  const text = decodeText(bytes, encoding);
  if (isBinary(text)) {
    const remedy = `If it is text, give its "encoding", such as utf-16. ` +
      "Otherwise save it as docx, xlsx, pptx, HTML or an image";
    throw new ToolError("invalid_input", `${name} is not text, nor in a format that can be read`, remedy);
  }
  // A saved log keeps its terminal's colour codes.
  return stripVTControlCharacters(text).replaceAll("\0", "").replace(/\r\n?/g, "\n");
}

/** An export may leave a stray NUL in a text, but binary data is full of control characters. */
function isBinary(text: string): boolean {
  if (!text.includes("\0")) return false;
  const sample = text.slice(0, SAMPLED_CHARACTERS);
  const controls = sample.match(/(?!\s)\p{Cc}/gu)?.length ?? 0;
  return controls > Math.max(1, MOST_CONTROLS * sample.length);
}
