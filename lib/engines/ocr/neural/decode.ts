// Turns the recognizer's output into characters (greedy CTC decoding).
import type { Pixels } from "#engines/image/pixels.ts";
import { resize } from "#engines/image/resize.ts";
import type { Network } from "./model.ts";

/** A character, and the column of the line at which the network saw it. */
export interface Character {
  text: string;
  probability: number;
  x: number;
  /** The highest probability of a space since the character before. */
  spaceBefore: number;
}

/** The height of a line as the network takes it, and the columns for each step of its output. */
const HEIGHT = 48;
const STEP = 8;
/** The network often takes a faint decimal point for a space, as in "30 00". It is put back from these probabilities on. */
const FAINT_POINT = { point: 0.05, space: 0.3 };

/** The characters of one level line of text. */
export async function decodeLine(line: Pixels, network: Network): Promise<Character[]> {
  const steps = Math.max(Math.round(line.width * HEIGHT / line.height / STEP), 2);
  const output = await network.run(resize(line, { width: steps * STEP, height: HEIGHT }));
  // The first class is "nothing new", the last is the space, and the characters lie between.
  const classes = network.characters.length + 2;
  const [nothing, space] = [0, classes - 1];
  const characters: Character[] = [];
  const point = network.characters.indexOf(".") + 1;
  /** The highest probabilities of a space and of a point since the last character. */
  let gap = { space: 0, point: 0 };
  for (let step = 0, previous = nothing; step < steps; step++) {
    const probabilities = output.subarray(step * classes, (step + 1) * classes);
    const best = probabilities[nothing] > 0.5 ? nothing : likeliest(probabilities);
    const [probability, last] = [probabilities[best], characters.at(-1)];
    if (best === nothing || best === space) {
      gap = { space: Math.max(gap.space, probabilities[space]), point: Math.max(gap.point, probabilities[point]) };
    } else if (best === previous) {
      last!.probability = Math.max(last!.probability, probability);
    } else {
      const [text, x] = [network.characters[best - 1], (step + 0.5) * line.width / steps];
      const pair = (last?.text ?? "") + text;
      const lacksPoint = /\d\d/.test(pair) && gap.point > FAINT_POINT.point && gap.space > FAINT_POINT.space;
      if (lacksPoint) characters.push({ text: ".", probability: gap.point, x: (last!.x + x) / 2, spaceBefore: 0 });
      characters.push({ text, probability, x, spaceBefore: lacksPoint ? 0 : gap.space });
      gap = { space: 0, point: 0 };
    }
    previous = best;
  }
  return characters;
}

function likeliest(probabilities: Float32Array): number {
  let best = 0;
  for (let at = 1; at < probabilities.length; at++) if (probabilities[at] > probabilities[best]) best = at;
  return best;
}
