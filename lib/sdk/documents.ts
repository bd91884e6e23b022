// How a toolset gets the text of a document. A toolset with access to the network or the user's folders never parses a
// document itself. It passes the bytes to the host, which has them parsed in a sandbox that has neither.

export interface ParseRequest {
  /** What errors call the file. Its extension tells one kind of plain text from another. */
  name: string;
  bytes: Uint8Array;
  /** Pages, slides or sheets, such as "3-". */
  pages?: string;
  /** False leaves scans and images unread, each with a `warning`. */
  ocr?: boolean;
  /** Reading may stop once it has this much text. */
  maxCharacters?: number;
}

export interface ParsedDocument {
  format: string;
  title?: string;
  /** How many pages, sheets, slides or chapters the whole file has. */
  sectionCount: number;
  parts: ParsedPart[];
  warnings: string[];
  /** Reading stopped at `maxCharacters`, or because the caller's time was nearly up. */
  hasMore: boolean;
}

/** A page, a sheet or a slide. In a text without pages, it is about a page of text under one heading. */
export interface ParsedPart {
  kind: "page" | "sheet" | "slide" | "chapter" | "flow";
  /** The number of its page, sheet, slide or chapter, from 1. */
  number: number;
  /** Such as `page 3` or `sheet 2 "Sales"`; empty for text that has no pages. */
  place: string;
  heading?: string;
  markdown: string;
  ocr?: boolean;
  /** Why it may be incomplete. */
  warning?: string;
}
