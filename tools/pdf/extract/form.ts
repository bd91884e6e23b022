import type { PDFPage, PDFWidget } from "mupdf";
import { boxOf, type Edges, edgesOf, unionOf } from "#base/box.ts";
import type { Blank } from "#engines/document/read/pdf/forms/captions.ts";
import { type Label, labelsOf } from "#engines/document/read/pdf/forms/labels.ts";
import { fieldValue, onState, withWidgets } from "#engines/document/read/pdf/ink/fields.ts";
import type { PageInk } from "#engines/document/read/pdf/ink/read.ts";
import { transform } from "#engines/pdf/geometry.ts";

/** A field of a form, by the name that `fill_pdf` takes. */
export interface Field {
  name: string;
  type: "text" | "checkbox" | "radio" | "choice" | "signature" | "button";
  /** True or false for a check box, and for whether a signature has been made. */
  value: string | boolean;
  page: number;
  /** In points from the top left of the page as a viewer shows it. */
  box: Edges;
  /** What the field is for: its tooltip if that describes it, or else the text that is printed for it. */
  label?: string;
  /** The printed text, where the label is a tooltip that says something else. */
  printed?: string;
  options?: string[];
  /** What is printed beside each button of a group, by the button's option. */
  option_labels?: Record<string, string>;
  max_length?: number;
  /** The names of the fields, this one among them, over which one value is spread. */
  parts?: string[];
  read_only?: boolean;
}

/** One box or button of a field. */
export interface FieldBox extends Field {
  tooltip: string;
  /** For a check box or a radio button: the state in which it is on, and the question that it answers. */
  state?: string;
  question?: string;
}

const TYPES: Record<string, Field["type"]> = {
  text: "text",
  checkbox: "checkbox",
  radiobutton: "radio",
  combobox: "choice",
  listbox: "choice",
  signature: "signature",
};

/** Options that say nothing without their question. */
const BARE_ANSWER = /^(yes|no|n\/a|ja|nein|oui|non|s[ií]|sim|não|true|false)(\.|,|$)/i;
/** Tooltips that a form's editor made up, such as "Text12", "undefined_2" or "f1_01[0]". */
const GENERATED =
  /^((text|check|combo|list|radio|field|group|button|box|undefined|untitled)[\s_]*)+[\d._]*$|^\S*[_[]\S*$/i;

/** The boxes and buttons on a page, each with the text that is printed for it. */
export function fieldsOn({ marks, view }: PageInk, number: number): FieldBox[] {
  const fields = withWidgets(view.page as PDFPage, (widgets) => widgets.map((widget) => fieldOf(widget, number)));
  const byBlank = new Map(
    fields.filter(({ type }) => type !== "button").map((field): [Blank, FieldBox] => [
      {
        box: transform(boxOf(field.box), view.matrix),
        isSwitch: field.state !== undefined,
        maxLength: field.max_length,
      },
      field,
    ]),
  );
  const labels = byBlank.size > 0 ? labelsOf([...byBlank.keys()], marks) : new Map<Blank, Label>();
  for (const [blank, { text, question, parts = [] }] of labels) {
    const members = parts.map((part) => byBlank.get(part)!);
    const isSpread = members.length > 0 && members.every(({ type }) => type === "text");
    Object.assign(
      byBlank.get(blank)!,
      { printed: text, question },
      isSpread && { parts: members.map(({ name }) => name) },
    );
  }
  return fields;
}

/** Makes one field of all the boxes that share a name, such as the buttons of a radio group. */
export function joinedByName(boxes: FieldBox[]): Field[] {
  const groups = [...Map.groupBy(boxes, ({ name }) => name).values()];
  const byTooltip = Map.groupBy(groups, ([{ tooltip }]) => tooltip);
  return groups.map((twins) => {
    const { tooltip, state: _, question = "", printed: own = "", ...first } = twins[0];
    const isGroup = first.type === "radio" || twins.some(({ state }) => state !== twins[0].state);
    const options = [...new Set(twins.flatMap((twin) => isGroup ? twin.state ?? [] : twin.options ?? []))];
    const optionLabels = twins.flatMap(({ state, printed }) => isGroup && printed ? [[state, printed]] : []);
    const printed = isGroup ? question : BARE_ANSWER.test(own) ? `${question} ${own}`.trim() : own;
    const describes = tooltip !== first.name && !GENERATED.test(tooltip) && byTooltip.get(tooltip)!.length === 1;
    const label = describes && tooltip || printed || (tooltip === first.name ? "" : tooltip);
    const onPage = twins.filter(({ page }) => page === first.page).map(({ box }) => boxOf(box));
    return {
      ...first,
      value: (twins.find(({ value }) => value) ?? first).value,
      box: edgesOf(isGroup ? unionOf(onPage) : onPage[0]).map((edge) => Math.round(10 * edge) / 10) as Edges,
      ...label && { label },
      ...!label.toLowerCase().includes(printed.toLowerCase()) && { printed },
      ...options.length && { options },
      ...optionLabels.length && { option_labels: Object.fromEntries(optionLabels) },
    };
  });
}

function fieldOf(widget: PDFWidget, page: number): FieldBox {
  const object = widget.getObject();
  const type = TYPES[widget.getFieldType()] ?? "button";
  const maxLength = object.getInheritable("MaxLen").asNumber();
  const field: FieldBox = {
    name: widget.getName(),
    type,
    value: type === "signature" ? object.getInheritable("V").isDictionary() : fieldValue(widget),
    page,
    box: widget.getBounds(),
    tooltip: object.getInheritable("TU").asString().replace(/\s+/g, " ").trim(),
    ...type === "text" && maxLength > 0 && { max_length: maxLength },
    ...widget.isReadOnly() && { read_only: true },
  };
  if (type === "choice") return { ...field, options: widget.getOptions() };
  if (type !== "radio" && type !== "checkbox") return field;
  const state = onState({ object });
  return { ...field, state, ...type === "radio" && { value: field.value ? state : "" } };
}
