import { ToolError } from "#base/errors.ts";
import { catalogOf } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { prepareRewrite } from "../save.ts";
import { drawWidgets, lacksLook } from "./appearances.ts";
import { dropXfa } from "./fields.ts";
import { flattenForm } from "./flatten.ts";
import { assignValues } from "./lookup.ts";
import { clearRivals } from "./rivals.ts";
import { setValue } from "./values.ts";
import { widgetsOf } from "./widgets.ts";

/** Puts values in a form and draws them, and returns the names of the fields that took them. */
export function fill(
  pdf: OpenPdf,
  { fields, flatten }: { fields: Record<string, unknown>; flatten?: boolean },
  fontFolders: string[],
): { filled: string[]; warnings: string[] } {
  const { document, path } = pdf;
  const warnings = [...dropXfa(pdf), ...prepareRewrite(pdf)];
  const widgets = widgetsOf(document);
  if (widgets.length === 0) {
    throw new ToolError("invalid_input", `${path} has no form fields`, "Write on it with stamp_pdf");
  }
  const byName = Map.groupBy(widgets, ({ name }) => name);
  if (Object.keys(fields).length === 0 && !flatten) {
    throw new ToolError("invalid_input", `"fields" is empty`, "pdf_status lists the fields, with their labels");
  }
  const values = assignValues(pdf, fields);
  for (const [name, value] of values) setValue(document, byName.get(name)!, value);
  const filled = new Set(values.keys());
  warnings.push(...clearRivals(document, widgets, filled));

  // A form may ask viewers to draw its values, which many do not, and others do without the fonts that they need.
  const form = catalogOf(document).get("AcroForm");
  const isStale = form.get("NeedAppearances").asBoolean();
  const due = widgets.filter((widget) =>
    lacksLook(widget) || /text|choice/.test(widget.kind) && (isStale || filled.has(widget.name))
  );
  warnings.push(...drawWidgets(pdf, due, fontFolders));
  if (isStale) form.delete("NeedAppearances");
  if (form.get("CO").length > 0) warnings.push("The form's scripts were not run, so give its calculated fields too.");
  if (flatten) flattenForm(document);
  return { filled: [...filled], warnings };
}
