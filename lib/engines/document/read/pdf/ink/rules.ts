import type { Box } from "../text/blocks.ts";
import { BoxIndex, centreX, centreY, height, union, width } from "../text/geometry.ts";
import { chunkBy, maxBy } from "../../../../../base/lists.ts";
import type { Marks, Rule } from "../text/marks.ts";
import type { Ink, PaintedShape } from "./record.ts";

const SHORTEST = 5;
/** More shaded areas than this make a map or a mosaic, and no table. */
const MAX_FILLS = 4_000;
const WHITE = 0xffffff;

/** A page's level and plumb lines: those that are drawn, and the edges where one shade meets another. */
export function rulesOf({ strokes, shapes }: Ink): Pick<Marks, "across" | "down"> {
  const fills = shapes.filter(({ kind }) => kind === "fill");
  const edges = fills.length > MAX_FILLS ? [] : edgesOf(fills);
  return joinRules([...strokes.map((box) => ({ box })), ...edges.map((box) => ({ box, faint: true }))]);
}

/** Makes whole lines of the dashes and cell-long pieces that they are often drawn in. */
export function joinRules(pieces: Rule[]): Pick<Marks, "across" | "down"> {
  const flip = (rule: Rule): Rule => ({ ...rule, box: [rule.box[1], rule.box[0], rule.box[3], rule.box[2]] });
  return {
    across: joinLevel(pieces.filter(({ box }) => width(box) >= height(box))),
    down: joinLevel(pieces.filter(({ box }) => width(box) <= height(box)).map(flip)).map(flip),
  };
}

function joinLevel(pieces: Rule[]): Rule[] {
  const byHeight = pieces.toSorted((a, b) => centreY(a.box) - centreY(b.box));
  return chunkBy(byHeight, ({ box }, [first]) => centreY(box) - centreY(first.box) < 1.3).flatMap((level) => {
    const joined: Rule[] = [];
    for (const { box, faint } of level.sort((a, b) => a.box[0] - b.box[0])) {
      const last = joined.at(-1);
      if (last && box[0] - last.box[2] < 2.6) {
        Object.assign(last, { box: union(last.box, box), faint: faint && last.faint });
      } else joined.push({ box, faint });
    }
    return joined.filter(({ box }) => width(box) >= SHORTEST)
      .map(({ box, faint }): Rule => ({ box: [box[0], centreY(box), box[2], centreY(box)], faint }));
  });
}

function edgesOf(fills: PaintedShape[]): Box[] {
  const index = new BoxIndex(fills);
  const shadeAt = (x: number, y: number): number =>
    maxBy(index.meeting([x, y, x, y]), ({ paint }) => paint.order)?.paint.color ?? WHITE;
  return fills.flatMap(({ box }) => {
    const [x0, y0, x1, y1] = box, x = centreX(box), y = centreY(box);
    const level = [y0, y1].filter((at) => shadeAt(x, at - 0.4) !== shadeAt(x, at + 0.4));
    const plumb = [x0, x1].filter((at) => shadeAt(at - 0.4, y) !== shadeAt(at + 0.4, y));
    return [...level.map((at): Box => [x0, at, x1, at]), ...plumb.map((at): Box => [at, y0, at, y1])];
  });
}
