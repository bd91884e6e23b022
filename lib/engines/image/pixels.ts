import { type Box, height, width } from "#base/box.ts";

/** An opaque picture: rows from the top, with one byte a pixel for grey and three for RGB. */
export interface Pixels {
  width: number;
  height: number;
  channels: 1 | 3;
  data: Uint8Array;
}

/** A place in pixels, from the top left corner. */
export interface Point {
  x: number;
  y: number;
}

/** A width and a height. */
export interface Size {
  width: number;
  height: number;
}

/** Degrees clockwise. */
export type Turn = 0 | 90 | 180 | 270;

/** A picture of one shade, white unless another is given. */
export function blank({ width, height }: Size, channels: 1 | 3, shade = 255): Pixels {
  return { width, height, channels, data: new Uint8Array(width * height * channels).fill(shade) };
}

/** The picture in grey; itself if it is grey already. */
export function toGrey(pixels: Pixels): Pixels {
  if (pixels.channels === 1) return pixels;
  const { width, height, data } = pixels;
  const grey = new Uint8Array(width * height);
  for (let to = 0, from = 0; to < grey.length; to++, from += 3) {
    grey[to] = (77 * data[from] + 150 * data[from + 1] + 29 * data[from + 2]) >> 8;
  }
  return { width, height, channels: 1, data: grey };
}

/** A copy of the part of a picture in a box, which must lie inside it. */
export function crop(pixels: Pixels, box: Box): Pixels {
  const { channels } = pixels;
  const part = blank({ width: width(box), height: height(box) }, channels);
  for (let y = 0; y < part.height; y++) {
    const start = ((box.top + y) * pixels.width + box.left) * channels;
    part.data.set(pixels.data.subarray(start, start + part.width * channels), y * part.width * channels);
  }
  return part;
}

/** Copies a picture onto a larger one with the same channels. */
export function paste(target: Pixels, part: Pixels, at: Point): void {
  const row = part.width * part.channels;
  for (let y = 0; y < part.height; y++) {
    target.data.set(part.data.subarray(y * row, (y + 1) * row), ((at.y + y) * target.width + at.x) * part.channels);
  }
}

/** A box grown by a margin, in whole pixels and kept inside a picture. */
export function grown(box: Box, margin: number, within: Size): Box {
  return {
    left: Math.max(Math.floor(box.left - margin), 0),
    top: Math.max(Math.floor(box.top - margin), 0),
    right: Math.min(Math.ceil(box.right + margin), within.width),
    bottom: Math.min(Math.ceil(box.bottom + margin), within.height),
  };
}

/** The picture turned clockwise. */
export function turned(pixels: Pixels, turn: Turn): Pixels {
  return oriented(pixels, { 0: 1, 90: 6, 180: 3, 270: 8 }[turn]);
}

/** The picture as it is meant to be seen, given its EXIF orientation from 1 to 8. */
export function oriented(pixels: Pixels, orientation: number): Pixels {
  if (orientation < 2 || orientation > 8) return pixels;
  const { width, height, channels, data } = pixels;
  const swapped = orientation > 4;
  const fromRight = [2, 3, 7, 8].includes(orientation);
  const fromBottom = [3, 4, 6, 7].includes(orientation);
  const across = fromRight ? -channels : channels;
  const down = (fromBottom ? -width : width) * channels;
  const start = (fromRight ? (width - 1) * channels : 0) + (fromBottom ? (height - 1) * width * channels : 0);
  const [stepX, stepY] = swapped ? [down, across] : [across, down];
  const result = blank(swapped ? { width: height, height: width } : pixels, channels);
  for (let y = 0, to = 0; y < result.height; y++) {
    for (let x = 0, from = start + y * stepY; x < result.width; x++, from += stepX) {
      for (let channel = 0; channel < channels; channel++) result.data[to++] = data[from + channel];
    }
  }
  return result;
}
