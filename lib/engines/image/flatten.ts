import { blank, type Pixels, type Size } from "./pixels.ts";

/** Pixels whose last channel is alpha, with the others already multiplied by it. */
export interface Translucent extends Size {
  channels: 1 | 3;
  data: Uint8Array | Uint8ClampedArray;
}

const LIGHT = 160;

/** Puts a picture on white or, when what is drawn on its transparent parts is light, on black. */
export function flatten(source: Translucent): Pixels {
  const { channels, data } = source;
  const shade = edgeBrightness(source) > LIGHT ? 0 : 1;
  const result = blank(source, channels);
  for (let from = 0, to = 0; from < data.length; from++) {
    const behind = (255 - data[from + channels]) * shade;
    for (let channel = 0; channel < channels; channel++) result.data[to++] = data[from++] + behind;
  }
  return result;
}

/** The mean brightness of what touches transparency, which is all that the background can hide. */
function edgeBrightness({ channels, data }: Translucent): number {
  const step = channels + 1;
  let [light, cover] = [0, 0];
  for (let at = step; at < data.length - step; at += step) {
    const alpha = data[at + channels];
    if (alpha === 0 || (data[at - 1] & alpha & data[at + step + channels]) === 255) continue;
    light += channels === 1 ? data[at] : 0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2];
    cover += alpha;
  }
  return cover && 255 * light / cover;
}
