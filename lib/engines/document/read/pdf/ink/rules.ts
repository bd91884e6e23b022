import { area, type Box, centreX, centreY, height, transpose, union, width } from "#base/box.ts";
import { chunkBy, maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Marks, Rule, Shape } from "../text/marks.ts";
import type { Ink, PaintedShape } from "./record.ts";

/** In points: a shorter line is a dot or a tick. */
const SHORTEST = 5;
/** In points: pieces this near each other are one line. */
const SAME_LINE = { gap: 2.6, height: 1.3 };
/** In points: the shades on the two sides of an edge are compared this far from it. */
const EDGE_STEP = 0.4;
/** More shaded areas than this make a map or a mosaic, and not a table. */
const MAX_FILLS = 4_000;
/**
 * If less than this fraction of a line is drawn, it is a shaded area's edge that only meets the corners of other rules.
 */
const LEAST_DRAWN = 0.15;
/** A fill that covers this fraction of the page is its background. Its edges would frame all the text as one table. */
const BACKGROUND_AREA = 0.8;
const WHITE = 0xffffff;

/** A page's horizontal and vertical lines: those that are drawn, and the edges between two shades. */
export function rulesOf({ box: page, strokes, shapes }: Ink, highlights: Set<Shape>): Pick<Marks, "across" | "down"> {
  const fills = shapes.filter(({ kind, paint }) => kind === "fill" && !paint.markup);
  const hasEdges = (fill: Shape): boolean => !highlights.has(fill) && area(fill.box) < BACKGROUND_AREA * area(page);
  const edges = fills.length > MAX_FILLS ? [] : shadeEdges(fills, hasEdges);
  return joinRules([...strokes.filter(({ paint }) => !paint.markup), ...edges.map((box) => ({ box, faint: true }))]);
}

/** Makes whole lines of the dashes and cell-long pieces that they are often drawn in. */
export function joinRules(pieces: Rule[]): Pick<Marks, "across" | "down"> {
  const flip = (rule: Rule): Rule => ({ ...rule, box: transpose(rule.box) });
  return {
    across: joinLevel(pieces.filter(({ box }) => width(box) >= height(box))),
    down: joinLevel(pieces.filter(({ box }) => width(box) <= height(box)).map(flip)).map(flip),
  };
}

function joinLevel(pieces: Rule[]): Rule[] {
  const byHeight = pieces.toSorted((a, b) => centreY(a.box) - centreY(b.box));
  return chunkBy(byHeight, ({ box }, [first]) => centreY(box) - centreY(first.box) < SAME_LINE.height).flatMap(
    (level) => {
      const lines: { box: Box; drawn: number }[] = [];
      for (const { box, faint } of level.sort((a, b) => a.box.left - b.box.left)) {
        const [last, drawn] = [lines.at(-1), faint ? 0 : width(box)];
        if (last && box.left - last.box.right < SAME_LINE.gap) {
          Object.assign(last, { box: union(last.box, box), drawn: last.drawn + drawn });
        } else lines.push({ box, drawn });
      }
      return lines.filter(({ box }) => width(box) >= SHORTEST).map(({ box, drawn }): Rule => ({
        box: { left: box.left, top: centreY(box), right: box.right, bottom: centreY(box) },
        faint: drawn < LEAST_DRAWN * width(box),
      }));
    },
  );
}

function shadeEdges(fills: PaintedShape[], hasEdges: (fill: Shape) => boolean): Box[] {
  const index = new SpatialIndex(fills);
  const shadeAt = (x: number, y: number): number =>
    maxBy(index.meeting({ left: x, top: y, right: x, bottom: y }), ({ paint }) => paint.order)?.paint.color ?? WHITE;
  return fills.filter(hasEdges).flatMap(({ box }) => {
    const { left, top, right, bottom } = box, x = centreX(box), y = centreY(box);
    const level = [top, bottom].filter((at) => shadeAt(x, at - EDGE_STEP) !== shadeAt(x, at + EDGE_STEP));
    const plumb = [left, right].filter((at) => shadeAt(at - EDGE_STEP, y) !== shadeAt(at + EDGE_STEP, y));
    return [
      ...level.map((at): Box => ({ left, top: at, right, bottom: at })),
      ...plumb.map((at): Box => ({ left: at, top, right: at, bottom })),
    ];
  });
}
