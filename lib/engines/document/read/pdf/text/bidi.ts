// A PDF stores only the positions of letters. This reverses the Unicode bidirectional algorithm, to find their reading
// order.
import { chunkBy } from "#base/lists.ts";
import { RIGHT_TO_LEFT } from "./patterns.ts";

/** Each piece is classed by one character, so that patterns can run over a line. These stand for letters. */
const [HEBREW, ARABIC, LATIN] = ["R", "A", "L"];

/** Latin words, with the numbers and signs between and after them. */
const LATIN_STRETCH = String.raw`(?:0[0.,:/_+-]*)?L(?:[^RA]*[L0])?%?`;
const ISO_DATE = "0000-00-00";
/** A number, a date or a time. After Arabic letters, a hyphen separates two numbers. */
const NUMBER = String.raw`(?:(?<![^ ])[-+])?[$#]?0+(?:[.,:/]0+|-0+(?![^RAL]*A))*[%$]?`;
const LEFT_TO_RIGHT_STRETCH = new RegExp(`${LATIN_STRETCH}|${ISO_DATE}|${NUMBER}`, "g");
/** Right-to-left words inside a left-to-right line, with the numbers that follow them. */
const RIGHT_TO_LEFT_STRETCH = /(?:(?<!L[^RAL]*)0[^RAL]*)?[RA](?:[^L]*[RA])?/g;

const BRACKETS = "()[]{}";

/** Puts pieces of text, given from left to right, in reading order. Each is a character or a right-to-left word. */
export function inLogicalOrder<Piece extends { text: string }>(pieces: Piece[], rightToLeft: boolean): Piece[] {
  const classes = pieces.map(({ text }) => classOf(text)).join("");
  const stretchOf = new Map<number, number>();
  for (
    const { index, 0: { length } } of classes.matchAll(rightToLeft ? LEFT_TO_RIGHT_STRETCH : RIGHT_TO_LEFT_STRETCH)
  ) {
    for (let at = index; at < index + length; at++) stretchOf.set(at, index);
  }
  const groups = chunkBy([...pieces.keys()], (at, [start]) => stretchOf.get(at) === start);
  const piecesOf = (group: number[]): Piece[] => group.map((at) => pieces[at]);
  if (rightToLeft) return groups.reverse().flatMap(piecesOf);
  return groups.flatMap((group) => stretchOf.has(group[0]) ? inLogicalOrder(piecesOf(group), true) : piecesOf(group));
}

/** Some files name a mirrored bracket by its shape. In reading order, such a line closes a bracket before it opens. */
export function withBracketsFacing<Piece extends { text: string }>(pieces: Piece[]): Piece[] {
  const brackets = pieces.map(({ text }) => text).join("").replace(/[^()[\]{}]/g, "");
  if (!/^[)\]}].*[([{]$/.test(brackets)) return pieces;
  const partnerOf = (bracket: string): string => {
    const at = BRACKETS.indexOf(bracket);
    return BRACKETS[at % 2 === 0 ? at + 1 : at - 1];
  };
  return pieces.map((piece) => ({ ...piece, text: piece.text.replace(/[()[\]{}]/g, partnerOf) }));
}

function classOf(text: string): string {
  if (/^\p{Nd}/u.test(text) && !/\p{L}/u.test(text)) return "0";
  // One glyph may stand for a whole cluster, which then joins what its last letter joins.
  if (RIGHT_TO_LEFT.test(text) && !/\p{sc=Latin}$/u.test(text)) return /\p{sc=Arabic}/u.test(text) ? ARABIC : HEBREW;
  if (/\p{L}/u.test(text)) return LATIN;
  if (/\p{Sc}/u.test(text)) return "$";
  if (/[٫٬]/.test(text)) return ".";
  if (/[٪°‰]/.test(text)) return "%";
  return text.length === 1 ? text : "?";
}
