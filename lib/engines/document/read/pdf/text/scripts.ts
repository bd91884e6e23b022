import { chunkBy } from "#base/lists.ts";
import { sum } from "#base/statistics.ts";
import type { Run } from "../../../model.ts";
import type { Word } from "./marks.ts";
import type { Phrase } from "./phrases.ts";

/** Word processors and TeX set a power or an index at 58% to 83% of the size of its base. */
const SMALLER = 0.9;
/** Type under this fraction of the size is the small print beside a large figure, as on a slide. */
const SMALLEST = 0.38;
/** In ems of the base: how far small type must be shifted. Word lowers an index by less than a tenth. */
const SHIFT = { super: 0.18, sub: 0.06 };
/** Type of the full size counts only when it touches its base and is shifted further than a symbol font may be. */
const FULL_SIZE_SHIFT = { super: 0.28, sub: 0.18 };
/** A whole word is an index only if it is nearer than this, in ems, to its base. Otherwise it is a label. */
const MAX_GAP = 0.3;
const WHOLE_WORD = /\p{L}{3}/u;
/** More characters than this are a line of their own beside larger type. */
const LONGEST = 24;

/** The words of a line that are raised or lowered against the word that they belong to. */
export function scriptsOf(line: Phrase): Map<Word, Run["script"]> {
  const scripts = new Map<Word, Run["script"]>();
  const { words } = line;
  // A scan has no fonts, and the sizes and baselines that OCR gives are too rough.
  if (!line.font || words.every(({ baseline }) => baseline === words[0].baseline)) return scripts;
  // A mark that opens the line, as a footnote's number does, belongs to the text after it.
  let base = words.find(({ size }) => size >= line.size) ?? words[0];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1];
    const standsAlone = WHOLE_WORD.test(word.text) && !scripts.has(before) &&
      (!before || word.box.left - before.box.right > MAX_GAP * word.size);
    const script = standsAlone ? undefined : scriptOf(word, base, line);
    if (script) scripts.set(word, script);
    else base = word;
  }
  for (const group of chunkBy(words, (word, [first]) => scripts.get(word) === scripts.get(first))) {
    if (sum(group, ({ text }) => text.length) > LONGEST) group.forEach((word) => scripts.delete(word));
  }
  return scripts;
}

function scriptOf(word: Word, base: Word, line: Phrase): Run["script"] {
  // A bullet or a large bracket has a baseline of its own, so what follows it is measured against the line.
  const { size, baseline } = /[\p{L}\p{N}]/u.test(base.text) ? base : line;
  if (word.field !== undefined || word.size < SMALLEST * size || word.size > size) return undefined;
  const isSmaller = word.size < SMALLER * size;
  if (!isSmaller && !(word.glued && /[\p{L}\p{N}]/u.test(word.text))) return undefined;
  const least = isSmaller ? SHIFT : FULL_SIZE_SHIFT;
  const rise = (baseline - word.baseline) / size;
  if (rise > least.super) return "super";
  return -rise > least.sub ? "sub" : undefined;
}
