import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import { loadMupdf } from "#engines/mupdf.ts";
import { MAX_PDF_PAGES, openPdf, type PdfSource } from "#engines/pdf/open.ts";
import { listSome, type Remarks } from "../../written.ts";
import { dropXfa } from "../form/fields.ts";
import { type Lock, lockOf, prepareRewrite, save } from "../save.ts";
import { Assembly } from "./assembly.ts";
import type { RenamedField } from "./form.ts";
import { Source } from "./source.ts";

/** A merged file, and the pages that each of its parts has in it. */
export interface Merged extends Remarks {
  content: Uint8Array;
  page_count: number;
  files: { path: string; pages: string }[];
  renamed_fields: RenamedField[];
}

/** Joins PDFs, with one open at a time. If any is protected, so is the result. */
export async function merge(parts: (PdfSource & { title?: string })[], context: Context): Promise<Merged> {
  using assembly = new Assembly(await loadMupdf());
  const files: Merged["files"] = [];
  const warnings: string[] = [];
  let lock: Lock | undefined;
  for (const part of parts) {
    using pdf = await openPdf(part, context);
    const before = assembly.pageCount;
    if (before + pdf.pageCount > MAX_PDF_PAGES) {
      throw new ToolError("too_large", `The files have more than ${MAX_PDF_PAGES} pages in all`, "Merge fewer");
    }
    const pages = [...Array(pdf.pageCount).keys()];
    await pdf.guard(async () => {
      warnings.push(...dropXfa(pdf), ...prepareRewrite(pdf));
      assembly.add(new Source(pdf), { pages, title: part.title, attachments: true });
      // A lock that needs a password beats one that only restricts viewers.
      const own = lock?.password ? undefined : await lockOf(pdf);
      if (own?.password || !lock) lock = own;
    });
    files.push({ path: pdf.path, pages: formatPages(pages.map((index) => before + index + 1)) });
    context.progress(files.length, parts.length);
  }
  if (lock) warnings.push(`The result has the password and permissions of ${lock.path}.`);
  const { tags: { untaggedFiles }, xmp: { lostStandards } } = assembly;
  if (untaggedFiles.length > 0) {
    warnings.push(`A screen reader may skip the pages that have no accessibility tags: ${listSome(untaggedFiles)}.`);
  }
  if (lostStandards.length > 0) {
    warnings.push(`The result is not marked as ${lostStandards.join(" or ")}, since not every file is marked alike.`);
  }
  return {
    content: await save(assembly.finish(), { path: "The merged file", lock }),
    page_count: assembly.pageCount,
    files,
    renamed_fields: assembly.form.renamed,
    encrypted: lock !== undefined,
    warnings,
  };
}
