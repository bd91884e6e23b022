import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { nearest } from "#base/nearest.ts";
import { catalogOf } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { listSome } from "../../written.ts";
import { prepareRewrite } from "../save.ts";
import { drawWidgets, lacksLook } from "./appearances.ts";
import { dropXfa } from "./fields.ts";
import { flattenForm } from "./flatten.ts";
import { setValue } from "./values.ts";
import { type Widget, widgetsOf } from "./widgets.ts";

const MOST_FIELDS_NAMED = 60;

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
    throw new ToolError("invalid_input", `${path} has no form fields`, "Check that it is the fillable version");
  }
  const byName = Map.groupBy(widgets, ({ name }) => name);
  const names = realNames(Object.keys(fields), byName, path);
  if (names.length === 0 && !flatten) throw new ToolError("invalid_input", `"fields" is empty`, listed(byName));
  for (const [index, value] of Object.values(fields).entries()) setValue(document, byName.get(names[index])!, value);

  // A form may ask viewers to draw its values, which many do not, and others do without the fonts that they need.
  const form = catalogOf(document).get("AcroForm");
  const isStale = form.get("NeedAppearances").asBoolean();
  const filled = new Set(names);
  const due = widgets.filter((widget) =>
    lacksLook(widget) || /text|choice/.test(widget.kind) && (isStale || filled.has(widget.name))
  );
  warnings.push(...drawWidgets(pdf, due, fontFolders));
  if (isStale) form.delete("NeedAppearances");
  if (form.get("CO").length > 0) warnings.push("The form's scripts were not run, so give its calculated fields too.");
  if (flatten) flattenForm(document);
  return { filled: [...filled], warnings };
}

/** A field may also be called by its name or label in any letter case, where that fits no other. */
function realNames(given: string[], byName: Map<string, Widget[]>, path: string): string[] {
  const plain = (text: string): string => text.normalize().trim().toLowerCase();
  const aliases = [...byName].flatMap(([name, [{ object }]]) =>
    [...new Set([name, object.getInheritable("TU").asString() || name].map(plain))].map((alias) => ({ alias, name }))
  );
  const byAlias = Map.groupBy(aliases, ({ alias }) => alias);
  const names = given.map((name) => {
    const fits = byAlias.get(plain(name));
    return byName.has(name) ? name : fits?.length === 1 ? fits[0].name : undefined;
  });
  const unknown = given.filter((_, index) => names[index] === undefined);
  if (unknown.length === 0) return names as string[];
  const [near] = nearest(unknown[0], byName.keys());
  const happened = `${path} has no field ${listSome(unknown.map((name) => JSON.stringify(shorten(name, 80))))}`;
  throw new ToolError("invalid_input", happened, `${near ? `Did you mean "${near}"? ` : ""}${listed(byName)}`);
}

function listed(byName: Map<string, Widget[]>): string {
  const names = [...byName.keys()].map((name) => JSON.stringify(name));
  return `Its fields are ${listSome(names, MOST_FIELDS_NAMED)}; pdf_status gives their types and options`;
}
