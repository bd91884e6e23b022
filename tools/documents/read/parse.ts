import type { ParsedDocument, ParsedPart, ParseRequest } from "#sdk";
import type { DocumentContext } from "../settings.ts";
import { openDocument } from "./open.ts";
import { partMarkdown, placeOf } from "./part_text.ts";
import { partsOf } from "./parts.ts";
import { withSecretsMarked } from "./secrets.ts";

/** Parses a document for another toolset, whose own sandbox has a network or the user's folders. */
export async function parse(request: ParseRequest, context: DocumentContext): Promise<ParsedDocument> {
  const { name, bytes, maxCharacters = Infinity } = request;
  using document = await openDocument({ name, bytes }, request, context);
  const parts: ParsedPart[] = [];
  let length = 0;
  for await (const unmasked of document.sections) {
    const section = withSecretsMarked(unmasked, { format: document.format, name });
    const { kind, number, ocr, warning } = section;
    for (const part of section.isHidden ? [] : partsOf(section)) {
      const markdown = partMarkdown(part);
      parts.push({ kind, number, place: placeOf(section), heading: part.heading, markdown, ocr, warning });
      length += markdown.length;
    }
    if (length > maxCharacters && document.hasMore()) break;
  }
  const { format, title, sectionCount, warnings } = document;
  return { format, title, sectionCount, parts, warnings, hasMore: document.hasMore() };
}
