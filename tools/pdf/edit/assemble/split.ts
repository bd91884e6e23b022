import { plural } from "#base/format.ts";
import type { Context, Published } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { dropXfa } from "../form/fields.ts";
import { ResourcePruner } from "../resources.ts";
import { lockOf, prepareRewrite, save } from "../save.ts";
import { Assembly } from "./assembly.ts";
import { Source } from "./source.ts";

/** The pages of each file to make, counted from 1, and whether the files' names are `numbered`. */
export interface SplitRequest {
  parts: number[][];
  numbered: boolean;
  rotate?: number;
}

/** A file that was made, and the pages of the source that it has. */
export interface Part extends Published {
  pages: string;
  page_count: number;
}

/** Publishes some pages of a PDF as new files, which hold nothing of the other pages. */
export async function split(
  pdf: OpenPdf,
  { parts, numbered, rotate }: SplitRequest,
  { publish, progress }: Context,
): Promise<{ outputs: Part[]; warnings: string[] }> {
  const warnings = [...dropXfa(pdf), ...prepareRewrite(pdf)];
  const source = new Source(pdf);
  const pruner = new ResourcePruner(pdf.document);
  const lock = await lockOf(pdf);
  const whole = parts[0].length === pdf.pageCount;
  const outputs: Part[] = [];
  let droppedLinks = 0;
  for (const numbers of parts) {
    using assembly = new Assembly(pdf.mupdf);
    const pages = numbers.map((number) => number - 1);
    for (const index of pages) pruner.prune(source.pages[index]);
    assembly.add(source, { pages, rotate, attachments: whole });
    droppedLinks += assembly.droppedLinks;
    const content = await save(assembly.finish(), { path: pdf.path, lock });
    const published = await publish(content, numbered ? outputs.length + 1 : undefined);
    outputs.push({ ...published, pages: formatPages(numbers), page_count: numbers.length });
    progress(outputs.length, parts.length);
  }
  if (droppedLinks > 0) warnings.push(`Dropped ${plural(droppedLinks, "link")} to pages outside the same file.`);
  if (!whole && !source.catalog.get("Names", "EmbeddedFiles").isNull()) {
    warnings.push("The document's attached files belong to no page, and were left out.");
  }
  return { outputs, warnings };
}
