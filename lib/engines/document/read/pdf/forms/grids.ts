// Blanks in rows and columns, as in a list of dependents or a questionnaire with a column for each answer.
import { centreX, grow, overlapX, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { between, type Blank, type Captions, textOf } from "./captions.ts";

/** In ems: the most room between two rows. A question of several lines may stand beside each. */
const ROW_GAP = 3.5;
/** In ems: how far a column's heading may stand to the side of a check box, and above the first row. */
const HEADING_REACH = { aside: 1, above: 4 };
/** In points: the blanks of one column differ by less in their edges. */
const ALIGNED = 4;

/** The label of each blank that is in a grid: its column's heading, with its row's label or number. */
export function gridLabels(blanks: Blank[], page: Captions): Map<Blank, string> {
  const columns = columnsOf(blanks, page).filter(({ length }) => length > 1);
  const inColumn = new Set(columns.flat());
  const neighbour = (blank: Blank, side: "left" | "right"): Blank | undefined => {
    const other = page.blankBeside(blank.box, side);
    if (!other || !inColumn.has(other) && !(blank.isSwitch && other.isSwitch)) return undefined;
    return page.hasText(side === "left" ? between(other.box, blank.box) : between(blank.box, other.box))
      ? undefined
      : other;
  };
  const rowLabel = (blank: Blank): string => {
    const before = neighbour(blank, "left");
    if (before) return rowLabel(before);
    const caption = page.beside(blank.box, "left");
    return caption ? textOf(page.paragraphOf(caption.phrase, ["above", "below"])) : "";
  };
  const labels = new Map<Blank, string>();
  for (const column of columns) {
    if (!column.every((blank) => neighbour(blank, "left") ?? neighbour(blank, "right"))) continue;
    const heading = headingOf(column[0], page);
    if (!heading) continue;
    const rows = column.map(rowLabel);
    // A note in the margin also stands beside the rows, but does not give each a label of its own.
    const areNamed = rows.every(Boolean) && new Set(rows).size === rows.length;
    column.forEach((blank, row) =>
      labels.set(blank, areNamed ? `${rows[row]}: ${heading}` : `${heading}, row ${row + 1}`)
    );
  }
  // Long questions part the rows of a questionnaire, whose columns are headed only once.
  for (const blank of blanks.filter((each) => each.isSwitch && !labels.has(each))) {
    const other = neighbour(blank, "left") ?? neighbour(blank, "right");
    const answer = other?.isSwitch ? answerOver(blank, page) : undefined;
    if (answer && rowLabel(blank)) labels.set(blank, `${rowLabel(blank)}: ${answer}`);
  }
  return labels;
}

/** The first text over a check box, however far up, if it is as narrow as the heading of its column. */
function answerOver({ box }: Blank, page: Captions): string | undefined {
  const span = grow(box, HEADING_REACH.aside * page.em, 0);
  const over = page.within({ ...span, top: 0, bottom: box.top }).findLast((phrase) => overlapX(phrase.box, box) > 0);
  return over && width(over.box) < width(span) + 2 * page.em ? over.text : undefined;
}

/** Blanks of one width that lie under one another with no text between them. */
function columnsOf(blanks: Blank[], page: Captions): Blank[][] {
  const columns = new Map<Blank, Blank[]>();
  for (const blank of blanks.toSorted((a, b) => a.box.top - b.box.top)) {
    const { box } = blank;
    const aligned = page.blanks.meeting({ ...box, top: box.top - ROW_GAP * page.em }).filter((other) =>
      columns.has(other) && Math.abs(centreX(other.box) - centreX(box)) < ALIGNED &&
      Math.abs(width(other.box) - width(box)) < ALIGNED
    );
    const above = maxBy(aligned, (other) => other.box.top);
    const isNext = above && !page.hasText(grow({ ...box, top: above.box.bottom, bottom: box.top }, -1));
    const column = isNext ? columns.get(above)! : [];
    column.push(blank);
    columns.set(blank, column);
  }
  return [...new Set(columns.values())];
}

function headingOf({ box, isSwitch }: Blank, page: Captions): string {
  const span = grow(box, isSwitch ? HEADING_REACH.aside * page.em : 0, 0);
  const lowest = page.stacked(span, "above")?.phrase;
  if (!lowest) return "";
  // One blank may lie under two headings, such as "First name" and "Last name".
  const level = page.within({ ...span, top: lowest.box.top, bottom: lowest.box.bottom });
  if (level.length > 1 && !isSwitch) return textOf(level);
  const lines = page.paragraphOf(lowest, ["above"]);
  return textOf(
    lines.filter((line) => overlapX(line.box, span) > 0 && box.top - line.box.bottom < HEADING_REACH.above * page.em),
  );
}
