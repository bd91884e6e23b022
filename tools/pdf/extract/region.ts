import { type Box, boxOf, type Edges, edgesOf, height, intersection, width } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";

/** Named parts reach a little past the middle, so that a line which lies on it is whole in one of them. */
const PARTS: Record<string, Edges> = {
  top: [0, 0, 1, 0.52],
  bottom: [0, 0.48, 1, 1],
  left: [0, 0, 0.52, 1],
  right: [0.48, 0, 1, 1],
  middle: [0, 0.25, 1, 0.75],
};

/** The part of a page that "72,100,300,200", "0,0,50%,50%", "0,0,.5,.5" or "top-left" names. */
export function parseRegion(text: string, page: Box): Box {
  const parts = text.toLowerCase().replace(/(?<=[a-z])[-_]/g, " ").split(/[\s,;()[\]]+/).filter(Boolean);
  const scaled = (share: number, side: number): number => share * (side % 2 ? height(page) : width(page));
  if (parts.every((part) => Object.hasOwn(PARTS, part))) {
    const shares = parts.reduce((box, part) => intersection(box, boxOf(PARTS[part])), boxOf([0, 0, 1, 1]));
    return boxOf(edgesOf(shares).map(scaled) as Edges);
  }
  const size = `${Math.round(width(page))}x${Math.round(height(page))} points`;
  const remedy = `Give left,top,right,bottom from the top left of a page of ${size}, such as "0,0,100%,50%", or a ` +
    `part such as "top" or "bottom-left"`;
  if (parts.length !== 4 || !parts.every((part) => /^-?(\d+(\.\d*)?|\.\d+)%?$/.test(part))) {
    throw new ToolError("invalid_input", `"region" cannot be read: ${JSON.stringify(text)}`, remedy);
  }
  const inShares = parts.every((part) => Number(part) <= 1);
  const edges = parts.map((part, side) =>
    part.endsWith("%") ? scaled(parseFloat(part) / 100, side) : inShares ? scaled(Number(part), side) : Number(part)
  );
  const region = intersection(boxOf(edges as Edges), page);
  if (width(region) >= 1 && height(region) >= 1) return region;
  throw new ToolError("invalid_input", `"region" ${JSON.stringify(text)} is empty or off the page`, remedy);
}
