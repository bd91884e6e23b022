// Turns the recognizer's output into characters (greedy CTC decoding).
import type { Pixels } from "#engines/image/pixels.ts";
import { resize } from "#engines/image/resize.ts";
import type { Network } from "./model.ts";

/** A character, and the column of the line at which the network saw it. */
export interface Character {
  text: string;
  probability: number;
  x: number;
  followsSpace: boolean;
}

/** The height of a line as the network takes it, and the columns for each step of its output. */
const HEIGHT = 48;
const STEP = 8;
/** A space is seldom the likeliest output of any step, so one is put wherever it is at least this likely. */
const LIKELY_SPACE = 0.2;
const STRETCH = 1;

/** The characters of one level line of text. */
export async function decodeLine(line: Pixels, network: Network): Promise<Character[]> {
  const steps = Math.max(Math.round(STRETCH * line.width * HEIGHT / line.height / STEP), 2);
  const output = await network.run(resize(line, { width: steps * STEP, height: HEIGHT }));
  // The first class is "nothing new", the last is the space, and the characters lie between.
  const classes = network.characters.length + 2;
  const [nothing, space] = [0, classes - 1];
  const characters: Character[] = [];
  for (let step = 0, previous = nothing, followsSpace = false; step < steps; step++) {
    const probabilities = output.subarray(step * classes, (step + 1) * classes);
    const best = probabilities[nothing] > 0.5 ? nothing : likeliest(probabilities);
    const probability = probabilities[best];
    if (best === nothing || best === space) {
      followsSpace ||= best === space || probabilities[space] > LIKELY_SPACE;
    } else if (best === previous) {
      characters.at(-1)!.probability = Math.max(characters.at(-1)!.probability, probability);
    } else {
      const text = network.characters[best - 1];
      characters.push({ text, probability, x: (step + 0.5) * line.width / steps, followsSpace });
      followsSpace = false;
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
