// The one place that decides whether pixels hold text that could not be read.
import { area, type Box, centreY, height, holds, overlapX, overlapY, union, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { fraction, median, sum } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { isRepeating } from "#engines/image/repeating.ts";
import type { Raster, Scan, ScannedWord } from "../page/scanned_words.ts";

/** A word that OCR read. If more strokes lie in its box than its letters have, it was a guess. */
interface ReadWord {
  box: Box;
  mostStrokes: number;
}

/** OCR's confidence, out of 100, under which a word counts as not read. */
const READ = 50;
const READ_IN_CLEAR_PRINT = 15;
/** Handwriting is taller than this many times the print around it. */
const TALLEST_PRINT = 1.5;
/** The confidence from which a word is no guess. */
const SURE = 80;
const STROKES_PER_LETTER = 3;
/** Print is clear when it has this many words, and this fraction of them were read. */
const [CLEAR_WORDS, CLEAR_FRACTION] = [10, 0.6];
/** A row is unread when this fraction of its strokes are in no word that was read. */
const MOSTLY_UNREAD = 0.6;
/** Writing stands on paper: this much of the box around a row has about one shade. A photograph's has not. */
const PAPER = 0.5;
/** Shades, out of 255: what still counts as the paper, and what differs enough from it to be ink. */
const [PAPER_SPREAD, INK_CONTRAST] = [16, 40];

// A raster is looked at in cells of two pixels each way, which is half a point at 300 dpi. These sizes are in cells.
const CELL = 2;
const [LOWEST_ROW, HIGHEST_ROW] = [8, 130];
/** Ink that is this near along a row belongs to it. */
const WORD_GAP = 14;
/** Ink that runs on for this long is a rule or a bar. */
const LONGEST_STROKE = 120;
/** A row of writing is this many times as long as it is high, and crosses this many strokes. */
const [ELONGATION, FEWEST_STROKES] = [3, 10];
/** The part of a row's box that its ink takes. */
const [LEAST_INK, MOST_INK] = [0.04, 0.85];
/** The part of a row's height that its small letters take. */
const LEAST_BODY = 0.15;

/** A logo stands within these parts of the page from its top and its foot. */
const [LETTERHEAD, FOOTER] = [0.15, 0.1];
const LOGO_ROWS = 2;
/** A row that is this many times as long as it is high is a line of text, such as the name at the head of a letter. */
const LONGEST_LOGO = 9;

/** OCR withholds a line of another script, but also a scrap of a drawing. A line is this many times as long as it is high. */
const LINE_ELONGATION = 6;

/** The lines that OCR itself knows it has not read. They are found on any ground, such as in a photo of a page. */
export function withheldRows({ unread }: Scan): Box[] {
  return unread.filter((box) =>
    Math.max(width(box), height(box)) >= LINE_ELONGATION * Math.min(width(box), height(box))
  );
}

/** The rows of ink in a raster that look like writing, and that OCR did not read. */
export function unreadRows(raster: Raster, words: ScannedWord[]): Box[] {
  const { left, top, scale } = raster;
  const ink = inkOf(raster.pixels);
  if (!ink) return [];
  const onPage = (cells: Box): Box => ({
    left: left + cells.left * CELL / scale,
    top: top + cells.top * CELL / scale,
    right: left + cells.right * CELL / scale,
    bottom: top + cells.bottom * CELL / scale,
  });
  const read = readWords(words).map(({ box, text, confidence }) => ({
    box,
    mostStrokes: confidence >= SURE ? Infinity : STROKES_PER_LETTER * text.length,
  }));
  const across = unreadIn(ink, read, onPage);
  // Writing may also run up or down the page. There, lines of level text would pass for the strokes of one row.
  const level = [...across, ...words.map(({ box }) => box).filter((box) => width(box) > height(box))];
  const known = [...read, ...level.map((box) => ({ box, mostStrokes: Infinity }))];
  const down = unreadIn(
    transposed(ink),
    known.map((word) => ({ ...word, box: flipped(word.box) })),
    (cells) => flipped(onPage(flipped(cells))),
  );
  return [...across, ...down.map(flipped)].filter((row) => !isFormula(row, words));
}

function unreadIn(ink: Pixels, read: ReadWord[], onPage: (cells: Box) => Box): Box[] {
  return rowsOf(ink).filter((row) => {
    const strokes = writtenStrokes(row, ink).map(([left, right]) => onPage({ ...row, left, right }));
    if (strokes.length < FEWEST_STROKES) return false;
    const isInRow = ({ box }: ReadWord): boolean =>
      overlapY(box, strokes[0]) > Math.min(height(box), height(strokes[0])) / 3;
    const explained = new Set(
      read.filter(isInRow).flatMap(({ box, mostStrokes }) => {
        const own = strokes.filter((stroke) => overlapX(box, stroke) > 0);
        return own.length <= mostStrokes ? own : [];
      }),
    );
    return strokes.length - explained.size >= Math.max(FEWEST_STROKES, MOSTLY_UNREAD * strokes.length);
  }).map(onPage);
}

function flipped({ left, top, right, bottom }: Box): Box {
  return { left: top, top: left, right: bottom, bottom: right };
}

function transposed({ data, width, height }: Pixels): Pixels {
  const turned = data.map((_, at) => data[(at % height) * width + Math.floor(at / height)]);
  return { data: turned, width: height, height: width, channels: 1 };
}

/** The rows that may be text although OCR has failed on them twice. Beside level words, an upright one is a chart's. */
export function likelyText(rows: Box[], words: ScannedWord[]): Box[] {
  const isLevel = (box: Box): boolean => width(box) > height(box);
  const long = words.filter(({ text, confidence }) => confidence >= SURE && text.length > 3);
  return fraction(long, ({ box }) => isLevel(box)) > 0.5 ? rows.filter(isLevel) : rows;
}

/** Those of a page's unread rows that are a reason to doubt. The lettering of a logo at its head or foot is not. */
export function doubtfulRows(rows: Box[], page: Box): Box[] {
  const head = rows.filter((row) => centreY(row) < page.top + LETTERHEAD * height(page));
  const foot = rows.filter((row) => centreY(row) > page.bottom - FOOTER * height(page));
  const logos = [head, foot].filter(({ length }) => length <= LOGO_ROWS).flat();
  return rows.filter((row) => !logos.includes(row) || width(row) >= LONGEST_LOGO * height(row));
}

/** Among clear print, a footnote mark or a small size makes OCR unsure of a long word that it has read well. */
function readWords(words: ScannedWord[]): ScannedWord[] {
  const read = words.filter(({ confidence }) => confidence >= READ);
  if (read.length < Math.max(CLEAR_WORDS, CLEAR_FRACTION * words.length)) return read;
  const printHeight = median(read.map(({ box }) => height(box)));
  const isPrint = ({ text, confidence, box }: ScannedWord): boolean =>
    confidence >= READ_IN_CLEAR_PRINT && /\p{Ll}{5}/u.test(text) && height(box) < TALLEST_PRINT * printHeight;
  return words.filter((word) => word.confidence >= READ || isPrint(word));
}

/** OCR is never sure of an equation. */
function isFormula(row: Box, words: ScannedWord[]): boolean {
  const text = words.filter(({ box }) => holds(row, box)).map(({ text }) => text).join("");
  return text.includes("=") && /\d/.test(text);
}

/** 1 for each cell with ink, and 0 for one with paper. There is none if the pixels have no paper. */
function inkOf({ data, width: across, height: down }: Pixels): Pixels | undefined {
  const [width, height] = [Math.floor(across / CELL), Math.floor(down / CELL)];
  const shades = new Uint8Array(width * height);
  const counts = new Array<number>(256).fill(0);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) counts[shades[y * width + x] = data[CELL * (y * across + x)]]++;
  }
  const near = counts.map((_, shade) => sum(counts.slice(Math.max(shade - PAPER_SPREAD, 0), shade + PAPER_SPREAD + 1)));
  const paper = near.indexOf(Math.max(...near));
  if (near[paper] < PAPER * shades.length) return undefined;
  return { width, height, channels: 1, data: shades.map((shade) => Number(Math.abs(shade - paper) > INK_CONTRAST)) };
}

/** The boxes around ink that hangs together once the gaps between words are closed. */
function rowsOf(ink: Pixels): Box[] {
  interface Group {
    box: Box;
    joined?: Group;
  }
  const rootOf = (group: Group): Group => {
    for (; group.joined; group = group.joined) group.joined = group.joined.joined ?? group.joined;
    return group;
  };
  const groups: Group[] = [];
  let above: { left: number; right: number; group: Group }[] = [];
  for (let y = 0; y < ink.height; y++) {
    const spans: typeof above = [];
    for (const [left, right] of strokesOf(ink, { left: 0, right: ink.width, top: y, bottom: y + 1 })) {
      const last = spans.at(-1);
      if (right - left > LONGEST_STROKE) continue;
      if (last && left - last.right <= WORD_GAP) last.right = last.group.box.right = right;
      else spans.push({ left, right, group: { box: { left, right, top: y, bottom: y + 1 } } });
    }
    for (const span of spans) {
      groups.push(span.group);
      for (const other of above.filter(({ left, right }) => left <= span.right && right >= span.left)) {
        const [own, older] = [rootOf(span.group), rootOf(other.group)];
        if (own === older) continue;
        older.box = union(older.box, own.box);
        own.joined = older;
      }
    }
    above = spans;
  }
  return groups.filter(({ joined }) => !joined).map(({ box }) => box);
}

/** The strokes along the busiest line of a row; none unless the row looks like writing. */
function writtenStrokes(row: Box, ink: Pixels): [number, number][] {
  if (height(row) < LOWEST_ROW || height(row) > HIGHEST_ROW || width(row) < ELONGATION * height(row)) return [];
  const lines = Array.from({ length: height(row) }, (_, y) => strokesOf(ink, { ...row, top: row.top + y }));
  const busiest = maxBy(lines, ({ length }) => length)!;
  const columns = new Array<number>(width(row)).fill(0);
  for (const [left, right] of lines.flat()) for (let x = left; x < right; x++) columns[x - row.left]++;
  const inked = sum(columns) / area(row);
  // Hatching and bar codes are the same from top to bottom, while letters have tall and low parts.
  const isVaried = Math.min(lines[1].length, lines.at(-2)!.length) < 0.7 * busiest.length;
  // Joined handwriting repeats too, but few of its strokes reach near the row's top.
  const isPattern = lines[Math.floor(lines.length / 4)].length > busiest.length / 4 &&
    isRepeating(columns, LONGEST_STROKE);
  // A dashed line in a chart is busy for only a line or two.
  const hasBody = fraction(lines, ({ length }) => length >= busiest.length / 2) >= LEAST_BODY;
  return inked > LEAST_INK && inked < MOST_INK && isVaried && hasBody && !isPattern ? busiest : [];
}

/** Where ink starts and ends along the top line of a box. */
function strokesOf({ data, width }: Pixels, { left, right, top }: Box): [number, number][] {
  const strokes: [number, number][] = [];
  for (let x = left; x < right; x++) {
    if (!data[top * width + x]) continue;
    const start = x;
    while (x < right && data[top * width + x]) x++;
    strokes.push([start, x]);
  }
  return strokes;
}
