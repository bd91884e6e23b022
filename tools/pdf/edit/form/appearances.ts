import type { PDFDocument, PDFObject } from "mupdf";
import { onState } from "#engines/document/read/pdf/ink/fields.ts";
import { Fonts } from "#engines/document/typeset/fonts.ts";
import type { Page } from "#engines/document/typeset/marks.ts";
import { writePdf } from "#engines/document/typeset/writer.ts";
import { borrow } from "#engines/mupdf.ts";
import { catalogOf, takeBytes } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { listSome } from "../../written.ts";
import { type Look, lookOf } from "./looks.ts";
import { type Widget } from "./widgets.ts";

/** Whether a widget has nothing that a viewer could show. */
export function lacksLook(widget: Widget): boolean {
  const normal = widget.object.get("AP", "N");
  if (widget.kind === "signature") return false;
  return !(isSwitch(widget) ? normal.get(onState(widget)) : normal).isStream();
}

/**
 * Gives widgets an appearance that shows their values, and returns warnings. MuPDF's own leaves out letters such as ł
 * and ş, so each is set as a small page, in fonts that are embedded, and copied in.
 */
export function drawWidgets({ mupdf, document }: OpenPdf, widgets: Widget[], fontFolders: string[]): string[] {
  if (widgets.length === 0) return [];
  const fonts = new Fonts(mupdf, fontFolders);
  const form = catalogOf(document).get("AcroForm");
  const looks = widgets.map((widget) => lookOf(widget, form, fonts));
  // The second page of each is the look of a switch that is off.
  const pages = looks.flatMap(({ size, frame, value }): Page[] => [
    { ...size, layers: [frame, value] },
    { ...size, layers: [frame] },
  ]);
  borrow(new mupdf.PDFDocument(borrow(new mupdf.PDFDocument(), (draft) => writePdf(draft, pages))), (drawn) => {
    borrow(document.newGraftMap(), (map) => {
      for (const [index, widget] of widgets.entries()) {
        const copy = (state: number): PDFObject => {
          const page = drawn.findPage(2 * index + state);
          return asForm(document, page, { ...looks[index], resources: map.graftObject(page.get("Resources")) });
        };
        if (!isSwitch(widget)) widget.object.put("AP", { N: copy(0) });
        else widget.object.put("AP", { N: { [onState(widget)]: copy(0), Off: copy(1) } });
        if (isSwitch(widget) && !widget.object.get("AS").isName()) widget.object.put("AS", "Off");
      }
    });
  });
  const cut = widgets.filter((_, index) => looks[index].overflows).map(({ name }) => JSON.stringify(name));
  const missing = listSome([...fonts.missing]);
  return [
    ...cut.length > 0 ? [`The text is stored whole, but too long to be seen whole, in ${listSome(cut)}.`] : [],
    ...missing ? [`No font has ${missing}, which shows as a box. Install one that does, and call again.`] : [],
  ];
}

function isSwitch({ kind }: Widget): boolean {
  return kind === "checkbox" || kind === "radio";
}

function asForm(document: PDFDocument, page: PDFObject, look: Look & { resources: PDFObject }): PDFObject {
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => Math.round(ratio(look.degrees * Math.PI / 180)));
  // A viewer replaces the marked part when someone edits the field.
  const drawing = `/Tx BMC\n${new TextDecoder().decode(takeBytes(page.get("Contents").readStream()))}EMC`;
  return document.addStream(drawing, {
    Type: "XObject",
    Subtype: "Form",
    BBox: [0, 0, look.size.width, look.size.height],
    Matrix: [cos, sin, -sin, cos, 0, 0],
    Resources: look.resources,
  });
}
