import { area } from "../geometry.ts";
import { sum } from "../lists.ts";
import type { Marks } from "../marks.ts";

/** Why a page's own text will not do, if it will not. */
export function ocrNeed({ words, shapes, box }: Marks): "scan" | "garbled" | undefined {
  const text = words.map((word) => word.text).join("");
  const unknown = text.match(/[\ufffd\p{Co}]/gu)?.length ?? 0;
  if (unknown > 0.3 * text.length) return "garbled";
  const pictured = sum(shapes.filter(({ kind }) => kind === "picture"), (shape) => area(shape.box)) / area(box);
  return (text.length === 0 && shapes.length > 0) || (pictured > 0.7 && text.length < 100) ? "scan" : undefined;
}
