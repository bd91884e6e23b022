import { stripVTControlCharacters } from "node:util";
import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { decodeText } from "#base/text.ts";
import { MAX_TEXT_BYTES } from "../../limits.ts";
import type { Source } from "./reader.ts";

/** The text of a file, with "\n" for every kind of line end. It throws if the file is no text. */
export function sourceText({ name, bytes }: Source, encoding?: string, maxBytes = MAX_TEXT_BYTES): string {
  if (bytes.length > maxBytes) {
    throw new ToolError("too_large", `${name} is past the limit of ${formatBytes(maxBytes)}`, "Split it");
  }
  const text = decodeText(bytes, encoding);
  if (text.includes("\0")) {
    const remedy = `If it is text, give its "encoding", such as utf-16. ` +
      "Otherwise save it as docx, xlsx, pptx, HTML or an image";
    throw new ToolError("invalid_input", `${name} is not text, nor in a format that can be read`, remedy);
  }
  // A saved log keeps its terminal's colour codes.
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n");
}
