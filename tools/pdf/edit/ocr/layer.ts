import type { Point } from "mupdf";
import { RIGHT_TO_LEFT } from "../../convert/layout/shaping.ts";
import type { OpenPdf } from "../../open.ts";
import { entriesOf, oneOrMany, withPage } from "../objects.ts";
import { contentOf } from "../resources.ts";
import { type Glyph, pointIn } from "../page/survey.ts";
import { ADVANCE, type BlankFont } from "./blank_font.ts";

const QUARTER = Math.PI / 2;
/** The radians of slope up to which a level word still lies on its ink. */
const LEVELLED = 0.1;
/** A word that stands less of its size above or below the last one shares its baseline. */
const JITTER = 0.1;

/** Adds invisible words to a page, each stretched over its place. What the page drew stays as it is. */
export function addLayer({ mupdf, document }: OpenPdf, index: number, lines: Glyph[][], font: BlankFont): void {
  const page = document.findPage(index);
  const toUser = mupdf.Matrix.invert(withPage(document, index, (loaded) => loaded.getTransform()));
  // Resources may be shared with other pages, and are small.
  const resources = Object.fromEntries(entriesOf(page.getInheritable("Resources")));
  const name = `Ocr${font.object.asIndirect()}`;
  const fonts = Object.fromEntries(entriesOf(page.getInheritable("Resources").get("Font")));
  page.put("Resources", { ...resources, Font: { ...fonts, [name]: font.object } });
  const text = lines.map((words) => showLine(words, name, font)).join("\n");
  const layer = `q ${toUser.map((value) => value.toFixed(5)).join(" ")} cm BT 3 Tr\n${text}\nET Q`;
  // A page need not leave the state as it found it, so its content is enclosed, and closed as often as it takes.
  const operators = contentOf(page).match(/(?<!\S)[qQ](?!\S)/g) ?? [];
  const open = Math.max(operators.reduce((depth, operator) => depth + (operator === "q" ? 1 : -1), 0), 0);
  const [before, after] = ["q\n", `\n${"Q ".repeat(open + 1)}${layer}`].map((part) => document.addStream(part, {}));
  page.put("Contents", [before, ...oneOrMany(page.get("Contents")), after]);
}

/** Poppler cuts words that slope into pieces, so on a crooked scan each word lies level, at its own height. */
function showLine(words: Glyph[], name: string, font: BlankFont): string {
  const [{ origin, up }] = words;
  const size = Math.max(Math.hypot(...up), 1);
  const exact = Math.atan2(up[0], -up[1]);
  const square = Math.round(exact / QUARTER) * QUARTER;
  const angle = Math.abs(exact - square) < LEVELLED ? square : exact;
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const onLine = ([x, y]: Point): Point => [
    (x - origin[0]) * dx + (y - origin[1]) * dy,
    (x - origin[0]) * dy - (y - origin[1]) * dx,
  ];
  const placed = words.map((word) => {
    const [start, rise] = [onLine(word.origin)[0], onLine(pointIn(word, 0.5, 0))[1]];
    return { text: word.text, start, rise, width: Math.hypot(...word.along) };
  }).sort((a, b) => a.start - b.start);
  const stretch = (characters: string[], room: number): string =>
    `${Math.max(100 * room / (characters.length * ADVANCE * size), 1).toFixed(1)} Tz${font.encode(characters)}Tj`;
  const pen = [0, 0];
  const shown = placed.map(({ text, start, rise, width }, index) => {
    const letters = RIGHT_TO_LEFT.test(text) ? [...text].reverse() : [...text];
    const step = [start, rise].map((place, axis) => Number((place - pen[axis]).toFixed(1)));
    if (Math.abs(step[1]) < JITTER * size) step[1] = 0;
    for (const axis of [0, 1]) pen[axis] += step[axis];
    const next = placed[index + 1];
    const space = next ? ` ${stretch([" "], Math.min(next.start - start - width, size / 2))}` : "";
    return `${step.join(" ")} Td ${stretch(letters, width)}${space}`;
  });
  const matrix = [...[dx, dy, dy, -dx].map((value) => +value.toFixed(4)), ...origin.map((value) => value.toFixed(1))];
  return `/${name} ${size.toFixed(1)} Tf ${matrix.join(" ")} Tm ${shown.join(" ")}`;
}
