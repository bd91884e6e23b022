import type { Page } from "../../layout/marks.ts";
import { paginate } from "../../layout/pages.ts";
import type { Draft, Source } from "../draft.ts";
import { readDocument } from "./docx/read.ts";
import { damaged, OfficeFile } from "./package.ts";
import { readPresentation } from "./pptx/read.ts";
import { readWorkbook } from "./xlsx/read.ts";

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
