import { colord, extend, type Plugin } from "colord";
import names from "colord/plugins/names";
import { clamp } from "#base/statistics.ts";
import { POINTS } from "../../paper.ts";
import { type Length, SIDES } from "../../style.ts";

/** The font sizes that `em` and `rem` stand for. */
export interface Ems {
  em: number;
  rem: number;
}

const LONGEST = 14_400;
const BORDER_STYLE = /^(none|hidden|solid|dashed|dotted|double|groove|ridge|inset|outset)$/;
const BORDER_WIDTH = /^([\d.]|thin$|medium$|thick$)/;
const LOGICAL: Record<string, string[]> = {
  inline: ["left", "right"],
  block: ["top", "bottom"],
  "inline-start": ["left"],
  "inline-end": ["right"],
  "block-start": ["top"],
  "block-end": ["bottom"],
};

extend([names as unknown as Plugin]);

/** A length in points, or a fraction; undefined for a keyword or a calculation. */
export function parseLength(value: string | undefined, ems: Ems): Length | undefined {
  const [, number, unit] = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(%|[a-z]*)$/.exec(value ?? "") ?? [];
  if (number === undefined) return undefined;
  if (unit === "%" || unit === "vw") return { share: clamp(Number(number) / 100, 0, 100) };
  const points = Number(number) * ({ ...POINTS, ...ems, ch: ems.em / 2, ex: ems.em / 2, "": POINTS.px }[unit] ?? NaN);
  return Number.isNaN(points) ? undefined : clamp(points, -LONGEST, LONGEST);
}

/** A colour as it looks on white paper; undefined if it is none or transparent. */
export function parseColor(value: string | undefined): string | undefined {
  const color = colord(value ?? "");
  if (!color.isValid() || color.alpha() === 0) return undefined;
  const { r, g, b, a } = color.toRgb();
  const onWhite = (channel: number): number => channel * a + 255 * (1 - a);
  return colord({ r: onWhite(r), g: onWhite(g), b: onWhite(b) }).toHex();
}

/** The words of a value, with each function call as one. */
export function wordsIn(value: string): string[] {
  return value.match(/[^\s(),]+(?:\([^()]*\))?/g) ?? [];
}

/** The single properties that a declaration sets. */
export function longhands(name: string, value: string): [string, string][] {
  const words = wordsIn(value);
  const around = (key: (side: string) => string): [string, string][] =>
    SIDES.map((side, index) => [key(side), words[index] ?? words[index - 2] ?? words[0] ?? ""]);
  const [, box, axis] = /^(margin|padding)(?:-((?:inline|block).*))?$/.exec(name) ?? [];
  if (axis) return LOGICAL[axis]?.map((side, index) => [`${box}-${side}`, words[index] ?? value]) ?? [];
  if (box) return around((side) => `${box}-${side}`);
  if (/^border-(width|style|color)$/.test(name)) return around((side) => name.replace("-", `-${side}-`));
  if (name === "border") return SIDES.flatMap((side) => longhands(`border-${side}`, value));
  if (/^border-(top|right|bottom|left)$/.test(name)) {
    return [
      [`${name}-width`, words.find((word) => BORDER_WIDTH.test(word)) ?? "medium"],
      [`${name}-style`, words.find((word) => BORDER_STYLE.test(word)) ?? "none"],
      [`${name}-color`, words.find(parseColor) ?? ""],
    ];
  }
  // A gradient is painted in its first colour, since light text may rely on it.
  if (name === "background" || (name === "background-image" && value.includes("gradient("))) {
    const color = wordsIn(value.replace(/gradient\(/, " ")).find(parseColor) ?? "";
    const isFlat = color === value || value === "none" || value === "transparent";
    return [["background-color", color], ["background-image", isFlat ? "none" : value]];
  }
  if (name === "list-style") return [["list-style-type", words.find((word) => !/side$|^url/.test(word)) ?? "disc"]];
  if (name === "font") return fontLonghands(value, words);
  return [[name.replace(/^page-(?=break)|^grid-(?=.*gap)|(?<=^text-decoration)-line$/, ""), value]];
}

function fontLonghands(value: string, words: string[]): [string, string][] {
  const sized = words.findIndex((word) => /^[\d.]+[a-z%]|small$|medium$|large$/.test(word));
  if (sized < 0) return [];
  const [size, lineHeight = "normal"] = words[sized].split("/");
  const before = words.slice(0, sized);
  return [
    ["font-style", before.includes("italic") ? "italic" : "normal"],
    ["font-weight", before.find((word) => /^(bold|\d)/.test(word)) ?? "normal"],
    ["font-size", size],
    ["line-height", lineHeight],
    ["font-family", value.slice(value.indexOf(words[sized]) + words[sized].length)],
  ];
}
