import type { PDFObject } from "mupdf";
import { withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { drawWidgets } from "../form/appearances.ts";
import { widgetsOf } from "../form/widgets.ts";
import { survey } from "../page/survey.ts";
import { hitsInGlyphs } from "./hits.ts";
import { BLOT, type Terms } from "./terms.ts";

/** An annotation or a field whose appearance shows a term. */
export interface Showing {
  object: PDFObject;
  term: number;
}

// Invisible, Hidden and NoView.
const UNSEEN = 1 | 2 | 32;

/** The annotations and fields of a page that show a term, or would if they were not hidden. */
export function showingTerms({ mupdf, document }: OpenPdf, index: number, terms: Terms): Showing[] {
  if (document.findPage(index).get("Annots").length === 0) return [];
  return withPage(document, index, (page) =>
    [...page.getAnnotations(), ...page.getWidgets()].flatMap((annotation) => {
      const object = annotation.getObject();
      const flags = object.get("F").asNumber();
      if (flags & UNSEEN) object.put("F", flags & ~UNSEEN);
      const [hit] = hitsInGlyphs(survey(mupdf, annotation.run.bind(annotation)).glyphs, terms).hits;
      if (flags & UNSEEN) object.put("F", flags);
      return hit ? [{ object, term: hit.term }] : [];
    }));
}

/** Draws fields and notes again from their blotted text. Whatever else shows a term loses its appearance. */
export function redraw(pdf: OpenPdf, showing: Showing[], fontFolders: string[]): void {
  const numbers = new Set(showing.map(({ object }) => object.asIndirect()));
  for (const { object } of showing) object.delete("AP");
  const due = widgetsOf(pdf.document).filter(({ object, kind }) =>
    numbers.has(object.asIndirect()) ||
    /text|choice/.test(kind) && object.getInheritable("V").asString().includes(BLOT)
  );
  drawWidgets(pdf, due, fontFolders);
}
