import { formatBytes, plural, shorten } from "#base/format.ts";
import { defineTool, inputFile, password } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import type { Bookmark } from "#engines/pdf/outline.ts";
import type { Field } from "./extract/form.ts";
import type { Engines, Status } from "./extract/status.ts";
import type { PdfContext } from "./settings.ts";

const MAX_BOOKMARKS = 80;
const MAX_LABEL_LENGTH = 160;

export const pdfStatus = defineTool({
  name: "pdf_status",
  description: "A PDF's page count, encryption, scanned pages, form fields, outline and metadata. " +
    "With no path: engines and limits.",
  effect: "reads",
  input: { path: inputFile().optional(), password },
  positional: ["path"],
  async run({ path, password }, context: PdfContext): Promise<Status | Engines> {
    const { enginesOf, statusOf } = await import("./extract/status.ts");
    return path === undefined ? enginesOf(context.settings) : await statusOf({ path, password }, context);
  },
  render: (data) => ("engines" in data ? enginesText(data) : statusText(data)).filter(Boolean).join("\n"),
  narrow: `"toolbox pdf-status PATH --json" gives it all`,
});

function enginesText({ engines, languages, limits }: Engines): string[] {
  return [
    `Ready, offline: ${engines.pdf} for PDFs, and ${engines.ocr} for scans (${languages.join(", ")}).`,
    `LibreOffice: ${engines.libreoffice ?? "not in use, so Office files keep their structure but not their layout"}.`,
    `Limits: ${formatBytes(limits.bytes)} and ${plural(limits.pages, "page")} to a file.`,
  ];
}

function statusText(status: Status): (string | false)[] {
  const { page_count, page_size, scanned_pages, pages_checked, fields, attachments, metadata } = status;
  const traits = (["encrypted", "linearized", "signed", "repaired"] as const).filter((trait) => status[trait]);
  const checked = pages_checked < page_count ? ` (time ran out after page ${pages_checked})` : "";
  return [
    [plural(page_count, "page"), `${page_size.join("x")} points`, formatBytes(status.bytes), status.version, ...traits]
      .join(", "),
    `Pages that need OCR: ${formatPages(scanned_pages) || "none"}${checked}`,
    status.restrictions.length > 0 && `Viewers forbid: ${status.restrictions.join(", ")}`,
    status.comments > 0 && `${plural(status.comments, "comment")}, which extract_pdf gives in place`,
    status.xfa && "It has an XFA form, which only Adobe's viewer shows in full",
    ...Object.entries(metadata).map(([key, value]) => `${key}: ${shorten(value, 200)}`),
    attachments.length > 0 && `Attachments: ${attachments.join(", ")}`,
    ...outlineText(status.outline),
    fields.length > 0 && `${plural(fields.length, "field")}:`,
    ...fields.map(fieldText),
  ];
}

/** The outline, down to the deepest level that keeps it short. */
function outlineText(outline: Bookmark[]): string[] {
  if (outline.length === 0) return [];
  const levels = [6, 5, 4, 3, 2, 1].map((depth) => outline.filter(({ level }) => level <= depth));
  const shown = levels.find(({ length }) => length <= MAX_BOOKMARKS) ?? levels.at(-1)!.slice(0, MAX_BOOKMARKS);
  return [
    shown.length < outline.length ? `Outline (${shown.length} of ${outline.length} entries):` : "Outline:",
    ...shown.map(({ title, level, page }) =>
      `${"  ".repeat(level)}${shorten(title, 100)}${page ? `, p. ${page}` : ""}`
    ),
  ];
}

function fieldText(field: Field): string {
  const { name, type, value, page, box, label, printed, options, option_labels, parts } = field;
  const quoted = (text: string): string => JSON.stringify(shorten(text, MAX_LABEL_LENGTH));
  const about = [
    type,
    `p. ${page} at ${box.map(Math.round)}`,
    field.read_only && "read-only",
    field.max_length && `max ${field.max_length}`,
    parts && `part ${parts.indexOf(name) + 1} of ${parts.length}`,
    label && quoted(label),
    printed && `printed ${quoted(printed)}`,
  ];
  const held = value === "" ? "" : ` = ${JSON.stringify(typeof value === "string" ? shorten(value, 200) : value)}`;
  const choices = options?.map((option) =>
    option_labels?.[option] ? `${option} ${quoted(option_labels[option])}` : option
  );
  return `  ${name} (${about.filter(Boolean).join(", ")})${held}${
    choices ? `; of ${shorten(choices.join(" | "), 300)}` : ""
  }`;
}
