import type { PDFObject, PDFPage, PDFWidget } from "mupdf";
import { type Box, boxOf, centreY, height, holds, width } from "#base/box.ts";
import { borrow } from "#engines/mupdf.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { entriesOf } from "#engines/pdf/objects.ts";
import { textBox, type Word } from "../text/marks.ts";
import { UNSEEN } from "./annotations.ts";
import type { View } from "./record.ts";

/** What a form's field holds, as a person would read it. */
export function fieldValue(widget: PDFWidget): string | boolean {
  if (widget.isCheckbox() || widget.isRadioButton()) {
    const state = widget.getObject().get("AS");
    return (state.isName() ? state.asName() : widget.getValue() || "Off") !== "Off";
  }
  const stored = widget.getObject().getInheritable("V");
  const values: string[] = stored.isArray() ? stored.asJS().map(String) : [widget.getValue()];
  if (widget.isText() && widget.isPassword()) return values[0] && "********";
  if (!widget.isChoice()) return widget.isText() ? values[0] : "";
  const [codes, labels] = [widget.getOptions(true), widget.getOptions()];
  return values.map((value) => labels[codes.indexOf(value)] ?? value).join(", ");
}

/** The name of the state in which a check box or a radio button is on. */
export function onState({ object }: { object: PDFObject }): string {
  return entriesOf(object.get("AP", "N").isStream() ? object.get("AP", "D") : object.get("AP", "N"))
    .map(([state]) => state).find((state) => state !== "Off") ?? "Yes";
}

/** Runs work on a page's form fields, and frees them. */
export function withWidgets<Result>(page: PDFPage, work: (widgets: PDFWidget[]) => Result): Result {
  const widgets = page.getWidgets();
  try {
    return work(widgets);
  } finally {
    for (const widget of widgets) widget.destroy();
    page._widgets = null;
  }
}

/** The values of a page's form fields, each as one word in its field; `seen` is false for a field that is not shown. */
export function fieldWords({ page, matrix }: View, size: number): { word: Word; seen: boolean }[] {
  return withWidgets(page as PDFPage, (widgets) =>
    widgets.flatMap((widget) => {
      const value = fieldValue(widget);
      const text = typeof value === "boolean" ? value ? "[x]" : "[ ]" : value.replace(/\s+/g, " ").trim();
      if (!text) return [];
      const frame = transform(boxOf(widget.getBounds()), matrix);
      const baseline = Math.min(centreY(frame), frame.top + size) + 0.28 * size;
      const right = Math.min(frame.right - 1, frame.left + 1 + text.length * size / 2);
      const style = { font: "", size, bold: false, italic: false, mono: false, color: 0 };
      const field = widget.getObject().getInheritable("TU").asString() || widget.getName();
      const seen = !(widget.getFlags() & UNSEEN) && Math.min(width(frame), height(frame)) > 2 &&
        holds(boxOf(page.getBounds()), boxOf(widget.getBounds()));
      return [{
        word: { ...style, text, box: textBox([frame.left + 1, right], baseline, size), baseline, field },
        seen,
      }];
    }));
}

/** Where a page's form fields are. */
export function fieldBoxes({ page, matrix }: View): Box[] {
  return withWidgets(
    page as PDFPage,
    (widgets) => widgets.map((widget) => transform(boxOf(widget.getBounds()), matrix)),
  );
}

/** The areas of a page that link to the web. */
export function linksOf({ page, matrix }: View): { box: Box; address: string }[] {
  return page.getLinks().flatMap((link) =>
    borrow(
      link,
      () => link.isExternal() ? [{ box: transform(boxOf(link.getBounds()), matrix), address: link.getURI() }] : [],
    )
  );
}
