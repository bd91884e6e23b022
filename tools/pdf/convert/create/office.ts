import { readDocument } from "#engines/document/read/docx/read.ts";
import { damaged, OfficeFile } from "#engines/document/read/office/package.ts";
import { readPresentation } from "#engines/document/read/pptx/read.ts";
import { readWorkbook } from "#engines/document/read/xlsx/read.ts";
import type { Page } from "#engines/document/typeset/marks.ts";
import { paginate } from "#engines/document/typeset/pages.ts";
import type { Draft, Source } from "./draft.ts";

/** Lays out a docx, xlsx or pptx file, whichever its content is. */
export async function readOffice(source: Source, draft: Draft): Promise<Page[]> {
  const file = new OfficeFile(source, draft);
  switch (file.main.root!.name) {
    case "document":
      return paginate(await readDocument(file), draft.fonts);
    case "workbook":
      return paginate(await readWorkbook(file), draft.fonts);
    case "presentation":
      return readPresentation(file);
    default:
      throw damaged(source.name, "it holds no document, workbook or presentation");
  }
}
