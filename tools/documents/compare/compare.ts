import { extname } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { Published } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import type { Section } from "#engines/document/model.ts";
import { loadSource, openDocument } from "../read/open.ts";
import { placeOf } from "../read/part_text.ts";
import type { DocumentContext } from "../settings.ts";
import { type Change, describe } from "./describe.ts";
import { editsBetween } from "./edits.ts";
import { runningTexts, versionOf } from "./version.ts";

interface Request {
  first: string;
  second: string;
  output?: string;
  language?: string;
  password?: string;
  offset?: number;
}

/** What `compare_documents` returns. */
export interface Comparison extends Partial<Published> {
  total: number;
  changes: Change[];
  /** What was not read, or was read by OCR. */
  warnings: string[];
}

const REDLINE_NAME = /^\.(html?|pdf)$/i;

/** Compares the words of two files, and writes the redline if one is asked for. */
export async function compare(request: Request, context: DocumentContext): Promise<Comparison> {
  const { output, offset = 0 } = request;
  if (output !== undefined && !REDLINE_NAME.test(extname(output))) {
    throw new ToolError(
      "invalid_input",
      `${output} is not in a format that a redline can be written in`,
      "End it in .html or .pdf",
    );
  }
  const older = await readWhole(request.first, request, context);
  const newer = await readWhole(request.second, request, context);
  const running = runningTexts([...older.sections, ...newer.sections]);
  const [first, second] = [versionOf(older.sections, running), versionOf(newer.sections, running)];
  const edits = editsBetween(first, second);
  const warnings = [...older.warnings, ...newer.warnings];
  const result = {
    total: edits.length,
    changes: edits.slice(offset).map((edit) => describe(edit, first, second)),
    warnings,
  };
  if (output === undefined) return result;
  const { writeRedline } = await import("./redline.ts");
  const redline = await writeRedline({ first, second, edits }, { output, warnings }, context);
  return { ...result, ...await context.publish(redline) };
}

async function readWhole(
  path: string,
  { language, password }: Request,
  context: DocumentContext,
): Promise<{ sections: Section[]; warnings: string[] }> {
  using document = await openDocument(await loadSource({ path }, context), { language, password }, context);
  const sections = await Array.fromAsync(document.sections);
  if (document.hasMore()) {
    const happened = `Time ran out with ${sections.length} of the ${document.sectionCount} pages of ${path} read`;
    throw new ToolError("timeout", happened, "Call again with the same arguments to go on");
  }
  const scanned = sections.filter(({ ocr }) => ocr).map(({ number }) => number);
  const remarks = [
    ...document.warnings,
    ...scanned.length > 0 ? [`Read by OCR, which can make or hide a change: page ${formatPages(scanned)}.`] : [],
    ...sections.flatMap(remarksOn),
    ...document.attachments?.length ? ["Its attachments are not compared."] : [],
  ];
  return { sections, warnings: remarks.map((remark) => `${path}: ${remark}`) };
}

function remarksOn(section: Section): string[] {
  const { warning, isHidden, hidden } = section;
  const remarks = [warning, isHidden && "Hidden, and not compared", hidden.length > 0 && "Hidden text is not compared"];
  const place = placeOf(section);
  return remarks.flatMap((remark) => remark ? `${remark}${place && ` (${place})`}.` : []);
}
