// The engine often overlooks a decimal point or a colon that is plain in the ink, and 540 for 5.40 is a bad misreading.
import { type Box, centreY, height, overlapX, unionOf, width } from "#base/box.ts";
import { baselineAt, type Measured } from "./segment/metrics.ts";
import type { SheetWord } from "./read_row.ts";

interface Sign {
  text: string;
  box: Box;
  phrase: Measured;
}

/** The confidence of a sign that is known by its shape alone. */
const BY_SHAPE = 75;
// These sizes are in heights of a capital.
const [TALLEST_PART, WIDEST_DOT, SHORTEST_BAR] = [0.3, 0.35, 0.3];
/** How far above the baseline the middle of a sign's part lies: of any part, of a bar, and of a full stop. */
const RISE = { lowest: -0.05, highest: 0.8, lowestBar: 0.15, highestFoot: 0.22 };

/** The words of a row, from the left, with the points, colons, dashes and equals signs that they lack. */
export function withSigns(words: SheetWord[], phrases: Measured[]): SheetWord[] {
  return phrases.flatMap(signsOf).reduce(
    (all, sign) => sign.text === "." ? withPoint(all, sign) : withSign(all, sign),
    words,
  );
}

function signsOf(phrase: Measured): Sign[] {
  const { ascent, letters } = phrase;
  const components = [...letters, ...phrase.marks].filter(({ area }) => area >= (ascent / 12) ** 2).sort((a, b) =>
    a.left - b.left
  );
  const stacks: Box[][] = [];
  for (const component of components) {
    const last = stacks.at(-1);
    if (last?.some((other) => overlapX(other, component) > 0.4 * Math.min(width(other), width(component)))) {
      last.push(component);
    } else stacks.push([component]);
  }
  return stacks.flatMap((stack) => {
    const text = nameOf(stack.sort((a, b) => a.top - b.top), phrase);
    return text ? [{ text, box: unionOf(stack), phrase }] : [];
  });
}

/** The sign that some components, one over the other, form. */
function nameOf(stack: Box[], phrase: Measured): string | undefined {
  const shapes = stack.map((component) => {
    const rise = (baselineAt(phrase, component.left) - centreY(component)) / phrase.ascent;
    const [across, down] = [width(component) / phrase.ascent, height(component) / phrase.ascent];
    if (down > TALLEST_PART || rise < RISE.lowest || rise > RISE.highest) return "other";
    if (across > 2 * down && across > SHORTEST_BAR) return rise > RISE.lowestBar ? "bar" : "other";
    if (across > WIDEST_DOT) return "other";
    return rise < RISE.highestFoot ? "foot" : "dot";
  });
  return { "foot": ".", "dot foot": ":", "bar": "-", "bar bar": "=" }[shapes.join(" ")];
}

/** Puts a point back between two digits. */
function withPoint(words: SheetWord[], { box: point }: Sign): SheetWord[] {
  const index = words.findLastIndex(({ box }) => box.left < point.left - 1);
  const [word, next] = [words[index], words[index + 1]];
  if (!word) return words;
  const after = word.box.right - point.right;
  const { ascent } = word.phrase;
  if (after > 0.3 * ascent) {
    if (!/^[-$£€]?\d{2,7}$/.test(word.text)) return words;
    const decimals = Math.round(word.text.length * after / (width(word.box) - width(point)));
    // Before three digits it may as well be a comma.
    if (decimals < 1 || decimals > 2 || !/\d/.test(word.text.at(-decimals - 1) ?? "")) return words;
    return words.with(index, { ...word, text: `${word.text.slice(0, -decimals)}.${word.text.slice(-decimals)}` });
  }
  const isSplit = next && /\d[.,]?$/.test(word.text) && /^[.,]?\d\d$/.test(next.text) &&
    -overlapX(point, next.box) < 0.6 * ascent &&
    !/[.,]\d/.test(word.text) && !word.text.endsWith(",");
  if (!isSplit) return words;
  const text = `${word.text.replace(/\.$/, "")}${next.text.startsWith(",") ? "," : "."}${next.text.slice(-2)}`;
  return words.toSpliced(index, 2, { ...word, text, box: unionOf([word.box, next.box]) });
}

/** Adds a sign that no word covers, and corrects a word that is only that sign, or that ends in a colon. */
function withSign(words: SheetWord[], sign: Sign): SheetWord[] {
  const index = words.findIndex(({ box }) => overlapX(box, sign.box) > 0);
  const word = words[index];
  const slack = 0.15 * sign.phrase.ascent;
  if (!word) {
    const next = words.findIndex(({ box }) => box.left > sign.box.left);
    const isBetween = next > 0 && width(sign.box) < sign.phrase.ascent;
    return isBetween || sign.text === ":"
      ? words.toSpliced(next < 0 ? words.length : next, 0, { ...sign, confidence: BY_SHAPE })
      : words;
  }
  if (width(word.box) < width(sign.box) + slack) {
    return word.text.length > 2 || /\p{Lo}/u.test(word.text) ? words : words.with(index, { ...word, text: sign.text });
  }
  const isLast = sign.box.right > word.box.right - slack;
  if (sign.text !== ":" || !isLast || !/[a-z\d)][.]?$/i.test(word.text)) return words;
  const others = [...sign.phrase.letters, ...sign.phrase.marks].filter(({ left }) =>
    left >= word.box.left && left < sign.box.left - slack
  );
  const before = unionOf(others);
  const text = word.text.replace(/\.$/, "");
  const standsApart = others.length > 0 && -overlapX(before, sign.box) > 0.4 * sign.phrase.ascent;
  if (!standsApart) return words.with(index, { ...word, text: `${text}:` });
  return words.toSpliced(index, 1, { ...word, box: before }, { ...sign, confidence: BY_SHAPE });
}
