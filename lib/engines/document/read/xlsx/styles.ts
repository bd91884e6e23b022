import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import { type Align, allSides, type Border, eachSide, type Frame, type VerticalAlign } from "../../style.ts";
import { hexColor, isOn, isTrue, numberIn, type Part } from "../office/package.ts";
import { inkOn, Theme, tinted } from "../office/theme.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import type { RunLook } from "../parsing/text.ts";
import { builtInPattern, isDatePattern } from "../sheets/number_formats.ts";

/** How a cell looks, and the pattern that its number is shown in. */
export interface CellStyle {
  look: RunLook;
  frame: Frame;
  /** Whether it has a colour or a rule of its own. */
  isPainted: boolean;
  pattern: string;
  isDate: boolean;
  wraps: boolean;
  align?: Align;
  verticalAlign: VerticalAlign;
}

const THEME_COLORS = [
  "lt1",
  "dk1",
  "lt2",
  "dk2",
  "accent1",
  "accent2",
  "accent3",
  "accent4",
  "accent5",
  "accent6",
  "hlink",
];
const INDEXED_COLORS = ["000000", "ffffff", "ff0000", "00ff00", "0000ff", "ffff00", "ff00ff", "00ffff"];
const ALIGNS: Record<string, Align> = { left: "left", center: "center", centerContinuous: "center", right: "right" };
const GRID = allSides<Border>({ width: 0.25, color: "#d0d0d0" });

/** The style of each cell format of a workbook, by its number. */
export function cellStyles(workbook: Part): (index: number) => CellStyle {
  const root = workbook.related("styles")?.root;
  const theme = new Theme(workbook);
  const [formats, fonts, fills, rules] = ["cellXfs", "fonts", "fills", "borders"].map((name) =>
    childrenOf(childOf(root, name))
  );
  const patterns = new Map(
    childrenOf(childOf(root, "numFmts")).map(({ attribs }) => [attribs.numFmtId, attribs.formatCode]),
  );
  const colorOf = (element: Element | undefined): string | undefined => {
    const [themed, indexed = Infinity] = [numberIn(element, "theme"), numberIn(element, "indexed")];
    const color = themed === undefined
      ? hexColor(element?.attribs.rgb ?? INDEXED_COLORS[indexed < 16 ? indexed % 8 : -1])
      : theme.named(THEME_COLORS[themed]);
    return color && tinted(color, numberIn(element, "tint") ?? 0);
  };
  const styleOf = (format: Element | undefined): CellStyle => {
    const { numFmtId = "0", fontId = "0", fillId, borderId } = format?.attribs ?? {};
    const [font, fill] = [fonts[Number(fontId)], childOf(fills[Number(fillId)], "patternFill")];
    const { horizontal, vertical, wrapText, indent } = childOf(format, "alignment")?.attribs ?? {};
    const background = fill?.attribs.patternType === "solid" ? colorOf(childOf(fill, "fgColor")) : undefined;
    const borders = eachSide((side) => {
      const rule = childOf(rules[Number(borderId)], side);
      const { style = "none" } = rule?.attribs ?? {};
      const width = /thick|double|medium/.test(style) ? 1.25 : 0.6;
      return style === "none" ? undefined : { width, color: colorOf(childOf(rule, "color")) ?? "#000000" };
    });
    const isPainted = Boolean(background) || borders.some(Boolean);
    const pattern = patterns.get(numFmtId) ?? builtInPattern(numFmtId);
    return {
      look: {
        bold: isOn(childOf(font, "b")),
        italic: isOn(childOf(font, "i")),
        struck: isOn(childOf(font, "strike")),
        style: {
          family: theme.family(childOf(font, "name")?.attribs.val) ?? "sans",
          size: clamp(numberIn(childOf(font, "sz")) ?? 11, 1, 400) * 0.9,
          color: colorOf(childOf(font, "color")) ?? inkOn(background),
          underline: isOn(childOf(font, "u")),
        },
      },
      frame: {
        background,
        borders: isPainted ? borders : GRID,
        padding: [2, 3, 2, 3 + 8 * clamp(Number(indent) || 0, 0, 15)],
      },
      isPainted,
      pattern,
      isDate: isDatePattern(pattern),
      wraps: isTrue(wrapText),
      align: ALIGNS[horizontal],
      verticalAlign: vertical === "top" ? "top" : vertical === "center" ? "middle" : "bottom",
    };
  };
  const known = new Map<number, CellStyle>();
  return (index) => known.get(index) ?? known.set(index, styleOf(formats[index])).get(index)!;
}
