import type { PDFDocument } from "mupdf";
import { onState } from "#engines/document/read/pdf/ink/fields.ts";
import { has, type Widget } from "./widgets.ts";
import { setValue } from "./values.ts";

/**
 * Clears the check boxes that a newly ticked one excludes, and returns warnings. A form made with XFA stores "check only
 * one" as `status[0]`, `status[1]` and so on, each with a state of its own, and leaves the rule to its scripts.
 */
export function clearRivals(document: PDFDocument, widgets: Widget[], filled: Set<string>): string[] {
  const numbered = widgets.filter(({ kind, name }) => kind === "checkbox" && /\[\d+\]$/.test(name));
  const groups = Map.groupBy(numbered, ({ name }) => name.replace(/\[\d+\]$/, ""));
  return [...groups.values()].flatMap((group) => {
    const ticked = group.filter((widget) => widget.object.get("AS").asName() === onState(widget));
    const chosen = ticked.find(({ name }) => filled.has(name));
    if (!chosen || new Set(group.map(onState)).size < group.length) return [];
    return ticked.filter(({ name, object }) => !filled.has(name) && !has(object, "readOnly")).map((rival) => {
      setValue(document, [rival], false);
      return `${JSON.stringify(rival.name)} was cleared, since it is an alternative to ${JSON.stringify(chosen.name)}.`;
    });
  });
}
