import type { PDFPage, PDFWidget } from "mupdf";
import { fieldValue, withWidgets } from "#engines/document/read/pdf/ink/fields.ts";

/** A field of a form, by the name that `fill_pdf` takes. */
export interface Field {
  name: string;
  type: "text" | "checkbox" | "radio" | "choice" | "signature" | "button";
  /** True or false for a check box, and for whether a signature has been made. */
  value: string | boolean;
  page: number;
  /** What the form says the field is for. */
  label?: string;
  options?: string[];
  read_only?: boolean;
}

const TYPES: Record<string, Field["type"]> = {
  text: "text",
  checkbox: "checkbox",
  radiobutton: "radio",
  combobox: "choice",
  listbox: "choice",
  signature: "signature",
};

/** One field for each box or button on a page. */
export function fieldsOn(page: PDFPage, number: number): Field[] {
  return withWidgets(page, (widgets) => widgets.map((widget) => fieldOf(widget, number)));
}

/** Makes one field of all that share a name, such as the buttons of a radio group. */
export function joinedByName(fields: Field[]): Field[] {
  return [...Map.groupBy(fields, ({ name }) => name).values()].map((twins) => {
    const options = [...new Set(twins.flatMap((twin) => twin.options ?? []))];
    return {
      ...twins[0],
      value: (twins.find(({ value }) => value) ?? twins[0]).value,
      ...options.length && { options },
    };
  });
}

function fieldOf(widget: PDFWidget, page: number): Field {
  const object = widget.getObject();
  const [name, label] = [widget.getName(), object.getInheritable("TU").asString()];
  const type = TYPES[widget.getFieldType()] ?? "button";
  const field: Field = {
    name,
    type,
    value: type === "signature" ? object.getInheritable("V").isDictionary() : fieldValue(widget),
    page,
    ...label && label !== name && { label },
    ...widget.isReadOnly() && { read_only: true },
  };
  if (type === "choice") return { ...field, options: widget.getOptions() };
  if (type !== "radio") return field;
  const options: string[] = [];
  object.get("AP", "N").forEach((_, state) => state !== "Off" && options.push(String(state)));
  return { ...field, value: field.value ? options[0] ?? "" : "", options };
}
