import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import { type Align, allSides, type Border, eachSide, type Frame, type VerticalAlign } from "../../style.ts";
import { hexColor, isOn, isTrue, numberIn, type Part } from "../office/package.ts";
import { inkOn, Theme, tinted } from "../office/theme.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import type { RunLook } from "../parsing/text.ts";
import { isDatePattern } from "../sheets/number_formats.ts";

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

// Excel shows formats 14 and 22 in the reader's own order of day and month, so they get the one that cannot mislead.
const BUILT_IN_FORMATS: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  5: "$#,##0;($#,##0)",
  6: "$#,##0;($#,##0)",
  7: "$#,##0.00;($#,##0.00)",
  8: "$#,##0.00;($#,##0.00)",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "yyyy-mm-dd",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  37: "#,##0 ;(#,##0)",
  38: "#,##0 ;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  41: "#,##0;(#,##0);-",
  42: "$#,##0;$(#,##0);$-",
  43: "#,##0.00;(#,##0.00);-",
  44: "$#,##0.00;$(#,##0.00);$-",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};
/** The built-in dates of East Asian editions, whose patterns depend on the language. */
const LOCAL_DATE_FORMAT = /^(2[7-9]|3[016]|5[0-478])$/;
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
    const pattern = patterns.get(numFmtId) ?? BUILT_IN_FORMATS[LOCAL_DATE_FORMAT.test(numFmtId) ? 14 : numFmtId] ??
      "General";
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
