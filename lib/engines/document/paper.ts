import { ToolError } from "#base/errors.ts";
import type { Size } from "./style.ts";

/** Points in each unit of length. */
export const POINTS: Record<string, number> = { pt: 1, px: 0.75, pc: 12, in: 72, cm: 72 / 2.54, mm: 72 / 25.4 };

const MILLIMETRES: Record<string, [number, number]> = {
  a3: [297, 420],
  a4: [210, 297],
  a5: [148, 210],
  a6: [105, 148],
  b4: [250, 353],
  b5: [176, 250],
  letter: [215.9, 279.4],
  legal: [215.9, 355.6],
  tabloid: [279.4, 431.8],
};
// The largest side is the limit of PDF viewers.
const [SMALLEST_SIDE, LARGEST_SIDE] = [72, 14_400];
const MEASURED = /^([\d.]+) ?(pt|px|in|cm|mm)?(?: ?[x×] ?| )([\d.]+) ?(pt|px|in|cm|mm)$/;

/** The margin of a page whose source asks for none: 2 cm. */
export const PAGE_MARGIN = 56.7;
/** The paper of a source that asks for none. */
export const A4: Size = paperNamed("a4")!;

/** The size that a text like "A4", "letter landscape" or "100x150mm" names, if it names one that a page can have. */
export function paperNamed(text: string): Size | undefined {
  const words = text.toLowerCase().replace(/[\s_,-]+/g, " ");
  const name = words.replace(/landscape|portrait|\bus\b/g, "").trim() || "a4";
  const [, width, widthUnit, height, unit] = MEASURED.exec(name) ?? [];
  const [across, down] = Object.hasOwn(MILLIMETRES, name)
    ? MILLIMETRES[name].map((side) => side * POINTS.mm)
    : [Number(width) * POINTS[widthUnit ?? unit], Number(height) * POINTS[unit]];
  const size = { width: Math.round(across * 100) / 100, height: Math.round(down * 100) / 100 };
  if (!isPageSize(size)) return undefined;
  return words.includes("landscape") ? landscape(size) : size;
}

/** Whether a page can be this large. */
export function isPageSize({ width, height }: Size): boolean {
  return [width, height].every((side) => side >= SMALLEST_SIDE && side <= LARGEST_SIDE);
}

/** The size that the argument `page_size` names. */
export function parsePageSize(text: string): Size {
  const size = paperNamed(text);
  if (size) return size;
  const remedy = `Give one of ${Object.keys(MILLIMETRES).join(", ")}, with "landscape" if wanted, ` +
    `or sides from 1 to 200 inches, as in "100x150mm"`;
  throw new ToolError("invalid_input", `"page_size" cannot be ${JSON.stringify(text.slice(0, 40))}`, remedy);
}

/** The same paper, with its long side across. */
export function landscape({ width, height }: Size): Size {
  return { width: Math.max(width, height), height: Math.min(width, height) };
}
