import type { PDFDocument } from "mupdf";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { onState } from "#engines/document/read/pdf/ink/fields.ts";
import { listSome } from "../../written.ts";
import { has, type Option, optionsOf, type Widget } from "./widgets.ts";

const YES = /^(true|yes|y|on|x|1|checked)$/i;
const NO = /^(false|no|n|off|0|unchecked|)$/i;
const GROUPED_DIGITS = /^\d+([- ]\d+)+$/;
const MOST_OPTIONS_NAMED = 40;

/** Stores a value in the widgets that share one name, or says why it does not suit them. */
export function setValue(document: PDFDocument, widgets: Widget[], value: unknown): void {
  const [{ name, kind, object }] = widgets;
  if (kind === "signature" || kind === "button") throw refusal(name, `is a ${kind}, which takes no value`);
  if (widgets.every(({ object }) => has(object, "readOnly"))) throw refusal(name, "is read-only");
  const values = [value].flat().map((one) => {
    if (typeof one === "object" && one) throw refusal(name, "was given an object", "Give text, a number or true/false");
    return String(one ?? "");
  });
  if (values.length > 1 && !(kind === "choice" && has(object, "multiple"))) {
    throw refusal(name, "takes one value", "Give one, not a list");
  }
  if (kind === "checkbox" || kind === "radio") return setState(document, widgets, values[0] ?? "");
  for (const widget of widgets) {
    const stored = kind === "choice" ? choose(widget, values) : [fitting(widget, values[0] ?? "")];
    const strings = stored.map((text) => document.newString(text));
    for (const key of ["V", "RV"]) for (const holder of [widget.object, widget.field]) holder.delete(key);
    widget.field.put("V", strings.length > 1 ? strings : strings[0] ?? document.newString(""));
  }
}

/** Whether a value is one that ticks or clears a check box. */
export function isSwitchValue(value: unknown): boolean {
  return YES.test(String(value)) || NO.test(String(value));
}

function fitting({ name, object }: Widget, given: string): string {
  const most = object.getInheritable("MaxLen").asNumber();
  // The form prints the dashes of a number that has a box for each digit.
  const text = most > 0 && given.length > most && GROUPED_DIGITS.test(given) ? given.replace(/\D/g, "") : given;
  const { length } = [...text];
  if (most > 0 && length > most) throw refusal(name, `takes ${most} characters, and was given ${length}`, "Shorten it");
  return has(object, "multiline") ? text : text.replace(/\r\n?|\n/g, " ");
}

function choose(widget: Widget, values: string[]): string[] {
  const options = optionsOf(widget);
  const codes = values.filter(Boolean).map((value) => {
    const code = pick(options, value)?.code ?? (has(widget.object, "editable") ? value : undefined);
    if (code === undefined) throw noSuchOption(widget.name, value, options.map(({ label }) => label));
    return code;
  });
  widget.field.put("I", options.flatMap(({ code }, index) => codes.includes(code) ? [index] : []));
  if (!has(widget.object, "multiple")) widget.field.delete("I");
  return codes;
}

function setState(document: PDFDocument, widgets: Widget[], value: string): void {
  const exported = optionsOf(widgets[0]);
  const options = widgets.map((widget, index) => {
    const code = onState(widget);
    return { code, label: exported[/^\d+$/.test(code) ? Number(code) : index]?.code ?? code };
  });
  const isSwitch = options.every(({ code }) => code === options[0].code);
  const answering = (pattern: RegExp): Option | undefined => options.find(({ label }) => pattern.test(label));
  const state = pick(options, value)?.code ??
    (YES.test(value) ? (isSwitch ? options[0] : answering(/^yes$/i))?.code : undefined) ??
    (value === "false" && !isSwitch ? answering(/^no$/i)?.code : undefined) ??
    (NO.test(value) && (isSwitch || /^(off|false|)$/i.test(value)) ? "Off" : undefined);
  if (!state) {
    throw noSuchOption(
      widgets[0].name,
      value,
      isSwitch ? ["true", "false"] : options.map(({ label }) => label),
    );
  }
  for (const [index, { object, field }] of widgets.entries()) {
    object.delete("V");
    field.put("V", document.newName(state));
    object.put("AS", document.newName(options[index].code === state ? state : "Off"));
  }
}

function pick(options: Option[], value: string): Option | undefined {
  const plain = (text: string): string => text.normalize().trim().toLowerCase();
  return options.find(({ label }) => label === value) ?? options.find(({ code }) => code === value) ??
    options.find(({ code, label }) => plain(label) === plain(value) || plain(code) === plain(value));
}

function noSuchOption(name: string, value: string, labels: string[]): ToolError {
  const choices = listSome([...new Set(labels)].map((label) => JSON.stringify(label)), MOST_OPTIONS_NAMED);
  return refusal(name, `has no option ${JSON.stringify(shorten(value, 80))}`, `Choose from ${choices}`);
}

/** The error for a value that does not suit a field. */
export function refusal(name: string, happened: string, remedy = "Leave it out"): ToolError {
  return new ToolError("invalid_input", `The field ${JSON.stringify(name)} ${happened}`, remedy);
}
