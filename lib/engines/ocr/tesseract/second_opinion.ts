// Has another engine read the words that Tesseract doubts.
import { type Box, boxAround, type Boxed, centreX, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { sum } from "#base/statistics.ts";
import { inverted } from "#engines/image/filters.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { FoundLine, FoundWord, LineReader } from "../engine.ts";
import { confidenceOf, lengthOf } from "../reading.ts";

/** Some neighbouring words of a line. */
interface Stretch {
  line: FoundLine;
  words: FoundWord[];
}

const DOUBTFUL = 75;
/** The other reading replaces Tesseract's from this confidence on. */
const CONVINCING = 85;
/** It must cover this part of their width, with this part of their number of characters. */
const [LEAST_COVERED, LEAST_CHARACTERS] = [0.7, 0.4];
/** The other engine is slow, so it gets only this part of a page's text, the most doubtful first. */
const BUDGET = 0.05;
/** In heights of a capital: the room that a line needs above its baseline, below it, and at each end. */
const [ABOVE, BELOW, BESIDE] = [1.3, 0.45, 0.25];

/** Replaces doubtful words and illegible lines with surer readings. Returns whether it replaced any. */
export async function reconsider(lines: FoundLine[], ink: Pixels, reader: LineReader): Promise<boolean> {
  const doubted = lines.flatMap(doubtedStretches).sort((a, b) => confidenceOf(a.words) - confidenceOf(b.words));
  if (doubted.length === 0) return false;
  const page = inverted(ink);
  let [room, isChanged] = [BUDGET * sum(lines, ({ box }) => width(box)), false];
  for (const { line, words } of doubted) {
    // A line that may be Chinese, which Tesseract cannot read at all, is always worth the time.
    if (room <= 0 && !line.isIllegible) continue;
    const box = words.length > 0 ? boxOf(words) : line.box;
    room -= width(box);
    const fresh = await reader.readBox(page, box);
    if (!isBetter(fresh, { line, words })) continue;
    line.words = [...line.words.filter((word) => !words.includes(word)), ...fresh].sort((a, b) =>
      centreX(a.box) - centreX(b.box)
    );
    line.isIllegible = false;
    isChanged = true;
  }
  return isChanged;
}

function isBetter(fresh: FoundWord[], { line, words: doubted }: Stretch): boolean {
  // For a script that it lacks, the other engine gives only a few signs, and is sure of them.
  const [covered, whole] = [fresh, doubted.length > 0 ? doubted : [line]].map((words: Boxed[]) =>
    sum(words, ({ box }) => width(box))
  );
  const isWhole = covered >= LEAST_COVERED * whole && lengthOf(fresh) >= LEAST_CHARACTERS * lengthOf(doubted);
  return isWhole && confidenceOf(fresh) >= CONVINCING;
}

function doubtedStretches(line: FoundLine): Stretch[] {
  if (line.isIllegible) return [{ line, words: line.words }];
  const isDoubted = ({ confidence }: FoundWord): boolean => confidence < DOUBTFUL;
  const continues = (word: FoundWord, run: FoundWord[]): boolean =>
    isDoubted(word) && isDoubted(run[0]) && word.box.left - run.at(-1)!.box.right < 2 * word.ascent;
  return chunkBy(line.words, continues).filter((run) => isDoubted(run[0]) && lengthOf(run) > 1).map((words) => ({
    line,
    words,
  }));
}

function boxOf(words: FoundWord[]): Box {
  const { left, right } = boxAround(words);
  const { ascent } = words[0];
  const feet = words.flatMap(({ baseline }) => baseline);
  return {
    left: left - BESIDE * ascent,
    top: Math.min(...feet) - ABOVE * ascent,
    right: right + BESIDE * ascent,
    bottom: Math.max(...feet) + BELOW * ascent,
  };
}
