import { ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { sum } from "#base/statistics.ts";
import { formatPages } from "#sdk/pages.ts";
import { type OpenPdf, openPdfBytes } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import { listSome } from "../../written.ts";
import { dropXfa } from "../form/fields.ts";
import { dropPrivateData, pruneResources } from "../resources.ts";
import { prepareRewrite, saveEdited } from "../save.ts";
import { redraw, showingTerms } from "./annotations.ts";
import { emptyAttachments } from "./attachments.ts";
import { distinct, type Found, type Hit } from "./hits.ts";
import { matchedHalves } from "./page_ends.ts";
import { dropStandIns, erasePage, isBlank, searchPage } from "./pages.ts";
import { searchScans } from "./scans.ts";
import { blotStrings } from "./strings.ts";
import { Terms } from "./terms.ts";

/** What `redact_pdf` removed. `elsewhere` counts fields, notes, bookmarks, metadata and attachments. */
export interface Redacted {
  redactions: number;
  terms: { term: string; count: number; pages: number[]; elsewhere: number }[];
  not_found: string[];
  ocr_pages: number[];
  warnings: string[];
}

/** Removes terms from a PDF, and gives the file only once it has been read back without them. */
export async function redact(
  pdf: OpenPdf,
  request: { terms: string[]; whole_words?: boolean; language?: string },
  context: PdfContext,
): Promise<Redacted & { file: Uint8Array }> {
  const { document } = pdf;
  const terms = new Terms([...new Set(request.terms)], request.whole_words);
  const warnings = [...dropXfa(pdf), ...prepareRewrite(pdf)];
  showAllLayers(pdf);
  const indexes = [...Array(pdf.pageCount).keys()];
  const searched = indexes.map((index) => searchPage(pdf, index, terms));
  const showing = indexes.flatMap((index) => showingTerms(pdf, index, terms));
  const withPixels = (amount: string): number[] => indexes.filter((index) => searched[index].pixels === amount);
  const scanned = await searchScans(pdf, { pages: withPixels("many"), terms, language: request.language }, context);

  const cut = matchedHalves(
    indexes.map((index) => [...searched[index].halves, ...scanned.get(index)?.halves ?? []]),
    terms,
  );
  const due = (found?: Found): Hit[] => found ? [...found.hits, ...found.halves.filter((half) => cut.has(half))] : [];
  const erased = indexes.map((index) => ({ inText: due(searched[index]), inPixels: due(scanned.get(index)) }));
  const hits = erased.map(({ inText, inPixels }, index) => {
    const shown = [...distinct(inText), ...inPixels].flatMap(({ areas }) => areas);
    if (shown.length > 0) erasePage(pdf, index, { all: [...inText, ...inPixels], shown });
    dropStandIns(pdf, index, terms);
    context.progress(index + 1, indexes.length, "Erasing");
    return distinct([...inText, ...inPixels]);
  });
  pruneResources(document);
  dropPrivateData(document);
  const attachments = emptyAttachments(document, terms);
  const elsewhere = [...attachments.matches, ...blotStrings(document, terms)];
  const unexplained = showing.filter(({ term }) => !elsewhere.some((match) => match.term === term));
  redraw(pdf, showing, context.settings.fontFolders);
  const file = await saveEdited(pdf);
  using output = await openPdfBytes(file, pdf);
  requireClean(output, terms, erased);

  const counts = terms.given.map((text, term) => {
    const pages = hits.flatMap((onPage, index) => onPage.filter((hit) => hit.term === term).map(() => index + 1));
    const others = [...elsewhere, ...unexplained].filter((match) => match.term === term).length;
    // A term that a page's end cuts is on two pages, and counts once.
    const count = hits.flat().filter((hit) => hit.term === term && !("side" in hit && hit.side === "after")).length;
    return { term: text, count: count + others, pages: [...new Set(pages)], elsewhere: others };
  });
  const [read, unread] = [withPixels("many"), withPixels("few")].map((pages) => pages.map((index) => index + 1));
  const partial = [...hits.flat(), ...elsewhere].filter(({ insideWord }) => insideWord).length;
  const remarks: [number, string][] = [
    [partial, `${plural(partial, "match was", "matches were")} inside a longer word; whole_words spares those.`],
    [read.length, `Page ${formatPages(read)} was read by OCR, which can miss a word. Look it over with view_page.`],
    [unread.length, `The small pictures on page ${formatPages(unread)} were not read.`],
    [attachments.emptied.length, `Attachments that held a term are now empty: ${listSome(attachments.emptied)}.`],
    [
      attachments.unsearched.length,
      `Attachments that could not be searched remain: ${listSome(attachments.unsearched)}.`,
    ],
  ];
  return {
    file,
    redactions: sum(counts, ({ count }) => count),
    terms: counts,
    not_found: counts.filter(({ count }) => count === 0).map(({ term }) => term),
    ocr_pages: read,
    warnings: [...warnings, ...remarks.filter(([count]) => count > 0).map(([, remark]) => remark)],
  };
}

/** Anybody can switch a layer on. This changes the view in memory, and not the file. */
function showAllLayers({ document }: OpenPdf): void {
  for (let layer = 0; layer < document.countLayers(); layer++) document.setLayerVisible(layer, true);
}

function requireClean(
  output: OpenPdf,
  terms: Terms,
  erased: { inText: Hit[]; inPixels: Hit[] }[],
): void {
  const refuse = (term: number, place: string): never => {
    const happened = `Term ${term + 1} could not be removed from ${place}, so no file was written`;
    throw new ToolError("invalid_input", happened, "Export the pages as png, make a PDF of those, and redact that");
  };
  showAllLayers(output);
  for (let index = 0; index < output.pageCount; index++) {
    const { inText, inPixels } = erased[index];
    // The text of a page that had no term is what was searched already.
    const found = inText.length + inPixels.length > 0 ? searchPage(output, index, terms) : undefined;
    const [left] = [
      ...found?.hits ?? [],
      ...found?.halves.filter((half) => inText.some((hit) => distinct([hit, half]).length === 1)) ?? [],
      ...showingTerms(output, index, terms),
    ];
    if (left) refuse(left.term, `page ${index + 1}`);
    if (inPixels.length > 0 && !isBlank(output, index, inPixels.flatMap(({ areas }) => areas))) {
      refuse(inPixels[0].term, `a picture on page ${index + 1}`);
    }
    if (inPixels.length > 0) output.mupdf.emptyStore();
  }
  const [left] = blotStrings(output.document, terms);
  if (left) refuse(left.term, "the fields, notes or metadata");
}
