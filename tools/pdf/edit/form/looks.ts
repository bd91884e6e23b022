import type { PDFObject } from "mupdf";
import { type Align, familyOf, type Size } from "#engines/document/style.ts";
import type { TextStyle } from "#engines/document/typeset/boxes.ts";
import type { Fonts } from "#engines/document/typeset/fonts.ts";
import { type BoxMark, type Layout, type Mark, move, type Room } from "#engines/document/typeset/marks.ts";
import { itemsOf } from "#engines/pdf/objects.ts";
import { fitted } from "../page/fitted_text.ts";
import { has, optionsOf, valuesOf, type Widget } from "./widgets.ts";

/** How a widget is drawn, before it is turned anticlockwise by `degrees`. */
export interface Look {
  size: Size;
  degrees: number;
  frame: Mark[];
  value: Mark[];
  overflows: boolean;
}

const LARGEST_AUTOMATIC = 12;
const ALIGNMENTS: (Align | undefined)[] = [undefined, "center", "right"];
const TICK: [number, number][] = [[0.22, 0.52], [0.42, 0.74], [0.78, 0.26]];

/** Lays out a widget's frame and value, in the colours, size and kind of font that it asks for. */
export function lookOf(widget: Widget, form: PDFObject, fonts: Fonts): Look {
  const { object } = widget;
  const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = numbersIn(object.get("Rect"));
  const degrees = object.get("MK", "R").asNumber();
  const sides = [x1 - x0, y1 - y0].map((side) => Math.max(Math.abs(side), 1));
  const [width, height] = degrees % 180 === 0 ? sides : sides.reverse();
  const room = { width, height, fonts };
  const style = styleOf(object, form);
  const { marks, height: needed } = valueOf(widget, style, room);
  return { size: { width, height }, degrees, frame: frameOf(widget, room), value: marks, overflows: needed > height };
}

function frameOf({ object, kind }: Widget, { width, height }: Size): Mark[] {
  const [background, color] = ["BG", "BC"].map((key) => colorOf(numbersIn(object.get("MK", key))));
  const thickness = object.get("BS", "W").isNumber() ? object.get("BS", "W").asNumber() : 1;
  const border = color && thickness > 0 ? { width: thickness, color } : undefined;
  const other = object.get("BS", "S").asName() === "U" ? undefined : border;
  const borders: BoxMark["borders"] = [other, other, border, other];
  const area = { x: thickness / 2, y: thickness / 2, width: width - thickness, height: height - thickness };
  return [{ kind: "box", ...area, background, borders, radius: kind === "radio" ? width : undefined }];
}

function valueOf(widget: Widget, style: TextStyle, room: Room): Layout {
  const { object, kind } = widget;
  const { width, height } = room;
  const side = Math.min(width, height);
  const square = (size: number) => ({ x: (width - size) / 2, y: (height - size) / 2, width: size, height: size });
  if (kind === "radio") {
    return { marks: [{ kind: "box", ...square(side / 2), background: style.color, radius: side }], height };
  }
  if (kind === "checkbox") {
    const path = TICK.map((point, index) => ({ operator: index ? "l" as const : "m" as const, points: [point] }));
    return {
      marks: [{ kind: "shape", ...square(side), path, border: { width: side / 9, color: style.color } }],
      height,
    };
  }
  if (kind === "button") return fitted(object.get("MK", "CA").asString(), { style, align: "center" }, room);
  const options = optionsOf(widget);
  const shown = valuesOf(widget).map((value) => options.find(({ code }) => code === value)?.label ?? value).join("\n");
  const text = has(object, "password") ? shown.replace(/./gsu, "*") : shown.replace(/\r\n?/g, "\n").replace(/\t/g, " ");
  const cells = has(object, "comb") ? object.getInheritable("MaxLen").asNumber() : 0;
  if (cells > 0) {
    const cell = { ...room, width: width / cells };
    const marks = [...text].flatMap((letter, index) =>
      move(fitted(letter, { style, align: "center" }, cell).marks, index * cell.width, 0)
    );
    return { marks, height };
  }
  const wraps = kind === "choice" ? !has(object, "combo") : has(object, "multiline");
  return fitted(text, { style, wraps, align: ALIGNMENTS[object.getInheritable("Q").asNumber()] }, room);
}

function styleOf(object: PDFObject, form: PDFObject): TextStyle {
  const operators = (object.getInheritable("DA").asString() || form.get("DA").asString()).slice(0, 500);
  const [, key = "", size] = /\/(\S+)\s+([\d.]+)\s+Tf/.exec(operators) ?? [];
  const name = form.get("DR", "Font", key, "BaseFont").asName() || key;
  const color = /((?:[\d.]+\s+){1,4})(?:g|rg|k)\b/.exec(operators)?.[1].trim().split(/\s+/).map(Number);
  return {
    family: familyOf(name) ?? (/^Co/.test(name) ? "mono" : /^Ti/.test(name) ? "serif" : "sans"),
    size: Number(size) || LARGEST_AUTOMATIC,
    color: colorOf(color ?? []) ?? "#000000",
    bold: /bold|^..Bo$/i.test(name),
    italic: /italic|oblique/i.test(name),
  };
}

function numbersIn(array: PDFObject): number[] {
  return itemsOf(array).map((item) => item.asNumber());
}

/** Grey, RGB or CMYK, by the number of parts. */
function colorOf(parts: number[]): string | undefined {
  if (![1, 3, 4].includes(parts.length)) return undefined;
  const rgb = [0, 1, 2].map((index) =>
    parts.length === 4 ? (1 - parts[index]) * (1 - parts[3]) : parts[index] ?? parts[0]
  );
  return `#${Uint8Array.from(Uint8ClampedArray.from(rgb, (part) => 255 * part)).toHex()}`;
}
