import { formatBytes } from "#base/format.ts";
import { hiddenNote } from "#engines/document/hidden_note.ts";
import type { Attachment, Section } from "#engines/document/model.ts";
import { toMarkdown } from "#engines/document/write/markdown.ts";
import { readablePage } from "#engines/document/write/printed_page.ts";
import { escapeTags } from "#engines/document/write/markdown_runs.ts";
import type { Part } from "./parts.ts";

/** A part's Markdown alone. */
export function partMarkdown({ section, blocks }: Part): string {
  return toMarkdown(section.kind === "page" ? readablePage(blocks) : blocks);
}

/** A part as the caller reads it: its place, any warnings, and its Markdown. */
export function partText(part: Part, { quotesHidden = false }: { quotesHidden?: boolean }): string {
  const { section, heading } = part;
  const place = placeOf(section);
  if (section.isHidden) return `<!-- ${inComment(place)}: hidden, and not shown -->`;
  const markdown = partMarkdown(part);
  // A sheet's name is often its only title, and a comment is lost where Markdown is rendered.
  const title = section.kind === "sheet" && section.name;
  const where = title ? `sheet ${section.number}` : place;
  const label = [where, heading && part.blocks[0]?.kind !== "heading" && `under "${heading}"`, section.ocr && "OCR"]
    .filter(Boolean).join(", ");
  return [
    label && `<!-- ${inComment(label)} -->`,
    title && toMarkdown([{ kind: "heading", level: 2, runs: [{ text: title }] }]),
    section.warning && `[${section.warning}]`,
    hiddenNote(section.hidden, quotesHidden),
    markdown || (place && !section.warning && "[No text]"),
  ].filter(Boolean).join("\n");
}

/** Such as `page 3` or `sheet 2 "Sales"`; nothing for text that has no pages. */
export function placeOf({ kind, number, name }: Section): string {
  if (kind === "flow") return "";
  return `${kind} ${number}${kind !== "slide" && name ? ` "${name}"` : ""}`;
}

/** The list of a message's attachments. `parent` is how the message itself was reached, if it is one too. */
export function attachmentsText(attachments: Attachment[], parent?: string): string {
  const lines = attachments.map(({ name, bytes }, index) =>
    `${index + 1}. ${escapeTags(name.replace(/\s+/g, " "))} (${formatBytes(bytes.length)})`
  );
  return [`Attachments (read one with attachment="${parent ? `${parent}/` : ""}1"):`, ...lines].join("\n");
}

/** Escapes a name, so that it cannot end the HTML comment that contains it. */
function inComment(text: string): string {
  return text.replace(/\s+/g, " ").replaceAll("-->", "--\\>");
}
