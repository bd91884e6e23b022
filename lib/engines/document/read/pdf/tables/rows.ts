import { boxOf, centreY, overlapX, overlapY, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { median, sum } from "#base/statistics.ts";
import { BULLET } from "../text/patterns.ts";
import { type Phrase, type Row, rowsOf } from "../text/phrases.ts";
import { isQuantity, YEAR } from "./figures.ts";
import { columnsOf, type Edge, type Region, ruledEdges, slotOf } from "./region.ts";

/** A line of a table, with its phrases by the column that each starts in. */
interface Line extends Row {
  cells: Map<number, Phrase>;
  /** The columns that a phrase of it runs on from. */
  spans: number[];
}

/** What the choice between a new row and a wrapped cell rests on. */
interface Frame {
  /** The width of each column's widest text. */
  widths: number[];
  /** A gap between lines that is narrower than this lies inside a row; 0 if all are much alike. */
  tight: number;
}

/** The edges of a table's rows, outer ones included, and how many of the rows are its header. */
export function rowEdges(region: Region, columns: Edge[]): { rows: Edge[]; headerRows: number } {
  const ruled = ruledEdges(region.across, "y", region);
  const phrases = Map.groupBy(region.lines.flatMap((line) => line.phrases), ({ box }) => slotOf(ruled, centreY(box)));
  const bands = ruled.slice(1).map((_, index) => rowsOf(phrases.get(index) ?? []).map((line) => lineOf(line, columns)));
  const lines = bands.flat();
  const headerEnd = endOfHeader(lines, ruled, region);
  const body = lines.filter(({ box }) => centreY(box) > headerEnd);
  const frame = { widths: columnWidths(lines, columns), tight: tightGap(body, region.em) };
  const bodyBands = bands.filter((band) => band.some((line) => body.includes(line))).length;
  const hasFewRules = bodyBands <= 2 && (region.down.length === 0 || columns.length > 3 && body.length > 5 * bodyBands);

  const rows = bands.flatMap((band, index) => {
    const [head, rest] = [band.filter((line) => !body.includes(line)), band.filter((line) => body.includes(line))];
    const groups = [
      ...chunkBy(head, (line, row) => !startsHeaderRow(line, row)),
      ...chunkBy(rest, hasFewRules || holdsRecords(rest) ? (line, row) => !startsRow(line, row, frame) : () => true),
    ];
    const between = groups.slice(1).map(([{ box }], above) => ({
      at: (groups[above].at(-1)!.box.bottom + box.top) / 2,
      rules: [],
    }));
    return [ruled[index], ...between];
  }).concat(ruled.at(-1)!);
  return {
    rows,
    headerRows: headerEnd === -Infinity
      ? 0
      : Math.max(rows.slice(1).filter(({ at }, index) => (rows[index].at + at) / 2 < headerEnd).length, 1),
  };
}

function lineOf(row: Row, columns: Edge[]): Line {
  const reach = row.phrases.map((phrase) => columnsOf(phrase, columns));
  return {
    ...row,
    cells: new Map(row.phrases.map((phrase, index) => [reach[index][0], phrase])),
    spans: reach.flatMap(([first, last]) => first < last ? [first] : []),
  };
}

const figuresOf = ({ cells }: Line): number[] =>
  [...cells].flatMap(([column, phrase]) => column > 0 && isQuantity(phrase) ? [column] : []);

/** The header ends at a rule right across the table, or else above the first line of figures. */
function endOfHeader(lines: Line[], ruled: Edge[], { box }: Region): number {
  const isData = (line: Line): boolean => {
    const figures = figuresOf(line).filter((column) =>
      !YEAR.test(line.cells.get(column)!.text) && !/^\(.*\)$/.test(line.cells.get(column)!.text)
    );
    return line.cells.has(0) && figures.length >= Math.max(1, (line.cells.size - 1) / 2);
  };
  const data = lines.findIndex(isData);
  const full = ruled.filter(({ at, rules }) =>
    at > centreY(lines[0].box) && sum(rules, (rule) => width(rule.box)) > 0.9 * width(box)
  );
  const above = (at: number): number => lines.filter((line) => centreY(line.box) < at).length;
  // A title or a heading over several columns can have a full rule of its own.
  const rule =
    full.find(({ at }) =>
      lines.slice(0, above(at)).some(({ cells }) => cells.size > 1) && lines[above(at) - 1].spans.length === 0
    ) ?? full[0];
  if (
    rule && above(rule.at) <= 12 &&
    (data < 0 || above(rule.at) <= data || above(rule.at) < Math.min(6, lines.length / 2) && data > 0)
  ) return rule.at;
  if (data === 0) {
    const isBold = ({ phrases }: Line): boolean => phrases.every(({ bold }) => bold);
    return isBold(lines[0]) && lines.length > 1 && !isBold(lines[1]) ? lines[0].box.bottom : -Infinity;
  }
  let count = data > 0 && data <= 6 ? data : 1;
  while (count > 1 && lines[count - 1].cells.size === 1 && lines[count - 1].cells.has(0)) count--;
  return lines[count - 1].box.bottom;
}

function startsHeaderRow(line: Line, row: Line[]): boolean {
  const covers = (wide: Phrase): Phrase[] =>
    line.phrases.filter(({ box }) => box.right > wide.box.left - wide.size && box.left < wide.box.right + wide.size);
  const standsBetween = ({ phrases: [{ box }, second] }: Line): boolean =>
    !second && line.phrases.every((phrase) => overlapX(phrase.box, box) < 0) &&
    line.phrases.filter((phrase) => phrase.box.left < box.left).length > Number(line.cells.has(0)) &&
    line.box.right > box.right && line.spans.length > 0;
  return row.every(standsBetween) ||
    row.some(({ spans, cells }) =>
      spans.some((column) => !line.spans.includes(column) && covers(cells.get(column)!).length > 1)
    ) ||
    figuresOf(line).length > 1 &&
      figuresOf(line).every((column) => row.some((above) => figuresOf(above).includes(column)));
}

/** Whether several rows share the space between two rules: figures stand over figures, each with a label. */
function holdsRecords(band: Line[]): boolean {
  const records = band.filter((line) =>
    line.cells.size > 1 && figuresOf(line).some((column) => !/^\(.*\)$/.test(line.cells.get(column)!.text))
  );
  return records.some((line, index) =>
    index > 0 && figuresOf(line).some((column) => figuresOf(records[index - 1]).includes(column))
  );
}

function columnWidths(lines: Line[], columns: Edge[]): number[] {
  return columns.slice(1).map((_, column) =>
    lines.reduce(
      (most, { cells, spans }) =>
        cells.has(column) && !spans.includes(column) ? Math.max(most, width(cells.get(column)!.box)) : most,
      0,
    )
  );
}

function tightGap(lines: Line[], em: number): number {
  const gaps = lines.slice(1).map(({ box }, index) => -overlapY(box, lines[index].box));
  const beforeFull = gaps.filter((_, index) => lines[index + 1].cells.size > 1 && lines[index + 1].cells.has(0));
  const usual = median(beforeFull);
  return gaps.some((gap) => gap < usual - 0.2 * em) ? usual - 0.15 * em : 0;
}

function startsRow(line: Line, row: Line[], { widths, tight }: Frame): boolean {
  const above = (column: number): Phrase | undefined =>
    row.findLast(({ cells }) => cells.has(column))?.cells.get(column);
  const clashes = figuresOf(line).some((column) => above(column) && isQuantity(above(column)!));
  if (clashes) return true;
  const gap = -overlapY(line.box, row.at(-1)!.box);
  if (gap < -0.2 * line.size || (tight > 0 && gap < tight)) return false;
  if (tight > 0 || gap > 0.9 * line.size) return line.cells.has(0) || gap > 0.9 * line.size || line.cells.size > 1;

  const runsOn = (column: number): boolean => {
    const [upper, lower] = [above(column), line.cells.get(column)!];
    if (!upper || upper.bold !== lower.bold || /:$/.test(upper.text) || BULLET.test(lower.words[0].text)) return false;
    if (
      /^[\p{Ll}(&]/u.test(lower.text) !== /^\p{Ll}/u.test(row[0].cells.get(column)?.text ?? "") &&
      !/^[\p{Lu}\d]/u.test(lower.text)
    ) return true;
    return /([,/&-]|\b(and|or|of|the|for|in|to|with))$/.test(upper.text);
  };
  const wrapped = (column: number): boolean =>
    widths[column] > 8 * line.size &&
    width(above(column)?.box ?? boxOf([0, 0, 0, 0])) + width(line.cells.get(column)!.words[0].box) > widths[column];
  if (!line.cells.has(0)) {
    return ![...line.cells.keys()].some((column) => !above(column) || runsOn(column) || wrapped(column));
  }
  const labelOnly = row.every(({ cells }) => cells.size === 1 && cells.has(0));
  if (labelOnly) {
    return !(runsOn(0) ||
      wrapped(0) && line.cells.size > 1 && above(0)!.bold === line.cells.get(0)!.bold && !/:$/.test(above(0)!.text));
  }
  if (!above(0)) return true;
  return !(runsOn(0) && figuresOf(line).length === 0);
}
