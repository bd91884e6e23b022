import type { Element } from "domhandler";
import { clamp } from "#base/statistics.ts";
import type { Border, Shape, Size } from "../../style.ts";
import { EMU, isTrue, numberIn } from "../office/package.ts";
import type { Theme } from "../office/theme.ts";
import { childOf, childrenOf, findAll } from "../parsing/markup.ts";

type Path = Shape["path"];
type Point = [number, number];

// Each is a list of corners, as fractions of the shape's width and height.
const POLYGONS: Record<string, string> = {
  rect: "0,0 1,0 1,1 0,1",
  triangle: ".5,0 1,1 0,1",
  rtTriangle: "0,0 1,1 0,1",
  diamond: ".5,0 1,.5 .5,1 0,.5",
  flowChartDecision: ".5,0 1,.5 .5,1 0,.5",
  parallelogram: ".2,0 1,0 .8,1 0,1",
  hexagon: ".25,0 .75,0 1,.5 .75,1 .25,1 0,.5",
  homePlate: "0,0 .8,0 1,.5 .8,1 0,1",
  chevron: "0,0 .8,0 1,.5 .8,1 0,1 .2,.5",
  rightArrow: "0,.25 .7,.25 .7,0 1,.5 .7,1 .7,.75 0,.75",
  leftArrow: "1,.25 .3,.25 .3,0 0,.5 .3,1 .3,.75 1,.75",
  downArrow: ".25,0 .25,.7 0,.7 .5,1 1,.7 .75,.7 .75,0",
  upArrow: ".25,1 .25,.3 0,.3 .5,0 1,.3 .75,.3 .75,1",
};
const OPERATORS: Record<string, Path[number]["operator"]> = { moveTo: "m", lnTo: "l", cubicBezTo: "c", close: "h" };
const POINTS_OF = { m: 1, l: 1, c: 3, h: 0 };
// Where a curve's handle lies, as a fraction of the radius from the corner.
const HANDLE = 0.4477;

/** The colour that the first of these properties to say so fills with. A gradient gives its first colour. */
export function fillOf(properties: (Element | undefined)[], theme: Theme, usual?: string): string | undefined {
  const fill = properties.flatMap((each) => childrenOf(each)).find(({ name }) =>
    /^(no|solid|grad|blip)Fill$/.test(name)
  );
  return fill ? theme.colorIn(findAll(fill, "gs")[0] ?? fill) : usual;
}

/** The line that an element such as `ln` describes. */
export function lineOf(line: Element | undefined, theme: Theme, usual?: string): Border | undefined {
  const color = fillOf([line], theme, usual);
  return color ? { color, width: clamp((numberIn(line, "w") ?? EMU) / EMU, 0.25, 100) } : undefined;
}

/** A shape's outline in a unit square. `isExact` is false where a rectangle or a rough path stands in for it. */
export function outlineOf(properties: Element | undefined, size: Size): { path: Path; isExact: boolean } {
  const name = childOf(properties, "prstGeom")?.attribs.prst ?? "rect";
  const custom = findAll(childOf(properties, "custGeom"), "path");
  const radius = Math.min(size.width, size.height) / 6;
  const known = custom.length > 0
    ? custom.flatMap(customPath)
    : /^line$|Connector\d$/.test(name)
    ? polygon(name.startsWith("bent") ? "0,0 .5,0 .5,1 1,1" : "0,0 1,1").slice(0, -1)
    : name === "ellipse"
    ? rounded(0.5, 0.5)
    : /^round|Terminator|Alternate/.test(name)
    ? rounded(radius / size.width || 0, radius / size.height || 0)
    : Object.hasOwn(POLYGONS, name) && polygon(POLYGONS[name]);
  const { flipH, flipV } = childOf(properties, "xfrm")?.attribs ?? {};
  const flipped = ([x, y]: Point): Point => [isTrue(flipH) ? 1 - x : x, isTrue(flipV) ? 1 - y : y];
  const path = (known || polygon(POLYGONS.rect)).map(({ operator, points }) => ({
    operator,
    points: points.map(flipped),
  }));
  return { path, isExact: Boolean(known) && !custom.some((each) => childOf(each, "arcTo")) };
}

function polygon(corners: string): Path {
  const points = corners.split(" ").map((corner) => corner.split(",").map(Number) as Point);
  return [...points.map((point, index) => ({ operator: index ? "l" as const : "m" as const, points: [point] })), {
    operator: "h",
    points: [],
  }];
}

function rounded(x: number, y: number): Path {
  const [a, b] = [x * HANDLE, y * HANDLE];
  const corners: Point[][] = [
    [[1 - x, 0], [1 - a, 0], [1, b], [1, y]],
    [[1, 1 - y], [1, 1 - b], [1 - a, 1], [1 - x, 1]],
    [[x, 1], [a, 1], [0, 1 - b], [0, 1 - y]],
    [[0, y], [0, b], [a, 0], [x, 0]],
  ];
  const sides = corners.flatMap(([start, ...points], index): Path => [
    { operator: index ? "l" : "m", points: [start] },
    { operator: "c", points },
  ]);
  return [...sides, { operator: "h", points: [] }];
}

function customPath(path: Element): Path {
  const [width, height] = ["w", "h"].map((side) => numberIn(path, side) || 1);
  const steps = childrenOf(path).map((step) => ({
    operator: OPERATORS[step.name],
    points: childrenOf(step, "pt").map((
      point,
    ): Point => [(numberIn(point, "x") ?? 0) / width, (numberIn(point, "y") ?? 0) / height]),
  })).filter(({ operator, points }) => points.length === POINTS_OF[operator]);
  return steps[0]?.operator === "m" ? steps : [];
}
