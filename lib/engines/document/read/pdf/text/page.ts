import type { Box, Boxed } from "#base/box.ts";
import type { Block, HiddenText, Section } from "../../../model.ts";

/** A block of the document model. On a PDF's page, each has its box. */
export type PageBlock = Block & Boxed;

/** Hidden text, with its place on the page. */
export interface HiddenPassage extends HiddenText {
  reason: "invisible" | "same colour as its background" | "covered" | "tiny" | "off the page";
  box: Box;
}

/** A section of the document model, with the parts that a PDF's page always has. */
export interface PdfPage extends Section {
  kind: "page";
  blocks: PageBlock[];
  hidden: HiddenPassage[];
  ocr: boolean;
  style: { size: { width: number; height: number } };
}
