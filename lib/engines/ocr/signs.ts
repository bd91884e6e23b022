// The engine often overlooks a decimal point or a colon that is plain in the ink, and 540 for 5.40 is a bad misreading.
import { type Box, enclosing } from "#engines/image/pixels.ts";
import { baselineAt, type Measured } from "./layout/metrics.ts";
import { gapBetween } from "./layout/phrases.ts";
import type { SheetWord } from "./read_row.ts";

interface Sign {
  text: string;
  box: Box;
  phrase: Measured;
}

/** The confidence of a sign that is known by its shape alone. */
const BY_SHAPE = 75;

/** The words of a row, from the left, with the points, colons, dashes and equals signs that they lack. */
export function withSigns(words: SheetWord[], phrases: Measured[]): SheetWord[] {
  return phrases.flatMap(signsOf).reduce(
    (all, sign) => sign.text === "." ? withPoint(all, sign) : withSign(all, sign),
    words,
  );
}

function signsOf(phrase: Measured): Sign[] {
  const { ascent, letters } = phrase;
  const blots = [...letters, ...phrase.marks].filter(({ area }) => area >= (ascent / 12) ** 2).sort((a, b) =>
    a.x - b.x
  );
  const stacks: Box[][] = [];
  for (const blot of blots) {
    const last = stacks.at(-1);
    if (last?.some((other) => gapBetween(other, blot) < -0.4 * Math.min(other.width, blot.width))) last.push(blot);
    else stacks.push([blot]);
  }
  return stacks.flatMap((stack) => {
    const text = nameOf(stack.sort((a, b) => a.y - b.y), phrase);
    return text ? [{ text, box: enclosing(stack), phrase }] : [];
  });
}

/** The sign that some blots, one over the other, form. */
function nameOf(stack: Box[], phrase: Measured): string | undefined {
  const shapes = stack.map(({ x, y, width, height }) => {
    const rise = (baselineAt(phrase, x) - y - height / 2) / phrase.ascent;
    if (height > 0.3 * phrase.ascent || rise < -0.05 || rise > 0.8) return "other";
    if (width > 2 * height && width > 0.3 * phrase.ascent) return rise > 0.15 ? "bar" : "other";
    return width > 0.35 * phrase.ascent ? "other" : rise < 0.22 ? "foot" : "dot";
  });
  return { "foot": ".", "dot foot": ":", "bar": "-", "bar bar": "=" }[shapes.join(" ")];
}

/** Puts a point back between two digits. */
function withPoint(words: SheetWord[], { box: point }: Sign): SheetWord[] {
  const index = words.findLastIndex(({ box }) => box.x < point.x - 1);
  const [word, next] = [words[index], words[index + 1]];
  if (!word) return words;
  const after = word.box.x + word.box.width - point.x - point.width;
  const height = word.phrase.ascent;
  if (after > 0.3 * height) {
    if (!/^[-$£€]?\d{2,7}$/.test(word.text)) return words;
    const decimals = Math.round(word.text.length * after / (word.box.width - point.width));
    // Before three digits it may as well be a comma.
    if (decimals < 1 || decimals > 2 || !/\d/.test(word.text.at(-decimals - 1) ?? "")) return words;
    return words.with(index, { ...word, text: `${word.text.slice(0, -decimals)}.${word.text.slice(-decimals)}` });
  }
  const isSplit = next && /\d[.,]?$/.test(word.text) && /^[.,]?\d\d$/.test(next.text) &&
    gapBetween(point, next.box) < 0.6 * height &&
    !/[.,]\d/.test(word.text) && !word.text.endsWith(",");
  if (!isSplit) return words;
  const text = `${word.text.replace(/\.$/, "")}${next.text.startsWith(",") ? "," : "."}${next.text.slice(-2)}`;
  return words.toSpliced(index, 2, { ...word, text, box: enclosing([word.box, next.box]) });
}

/** Adds a sign that no word covers, and mends a word that is only that sign, or that ends in a colon. */
function withSign(words: SheetWord[], sign: Sign): SheetWord[] {
  const index = words.findIndex(({ box }) => gapBetween(box, sign.box) < 0);
  const word = words[index];
  const slack = 0.15 * sign.phrase.ascent;
  if (!word) {
    const next = words.findIndex(({ box }) => box.x > sign.box.x);
    const isBetween = next > 0 && sign.box.width < sign.phrase.ascent;
    return isBetween || sign.text === ":"
      ? words.toSpliced(next < 0 ? words.length : next, 0, { ...sign, confidence: BY_SHAPE })
      : words;
  }
  if (word.box.width < sign.box.width + slack) {
    return word.text.length > 2 || /\p{Lo}/u.test(word.text) ? words : words.with(index, { ...word, text: sign.text });
  }
  const isLast = sign.box.x + sign.box.width > word.box.x + word.box.width - slack;
  if (sign.text !== ":" || !isLast || !/[a-z\d)][.]?$/i.test(word.text)) return words;
  const others = [...sign.phrase.letters, ...sign.phrase.marks].filter(({ x }) =>
    x >= word.box.x && x < sign.box.x - slack
  );
  const before = enclosing(others);
  const text = word.text.replace(/\.$/, "");
  const standsApart = others.length > 0 && gapBetween(before, sign.box) > 0.4 * sign.phrase.ascent;
  if (!standsApart) return words.with(index, { ...word, text: `${text}:` });
  return words.toSpliced(index, 1, { ...word, box: before }, { ...sign, confidence: BY_SHAPE });
}
