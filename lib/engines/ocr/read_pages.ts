import { hasSpareCore, keptThread } from "#sdk/thread.ts";
import type { Picture } from "#engines/image/picture.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { Reading } from "./reading.ts";
import { type OcrOptions, recognize } from "./recognize.ts";

/** Each page with its embedded reading, in order. Pages are read two at a time where there is a second core. */
export async function* readingsOf(
  picture: Picture,
  numbers: number[],
  options: OcrOptions,
): AsyncGenerator<{ page: Pixels; reading: Reading }, undefined> {
  const step = hasSpareCore() ? 2 : 1;
  for (let index = 0; index < numbers.length; index += step) {
    const pages: Pixels[] = [];
    for (const number of numbers.slice(index, index + step)) pages.push(await picture.page(number, { channels: 1 }));
    const helper = pages[1] && await keptThread();
    // The other core gets its page first, since this one does not yield while it reads.
    const second = helper ? [helper.run<Reading>("ocrPage", { page: pages[1], options })] : [];
    const readings = await Promise.all([recognize(pages[0], options), ...second]);
    yield* readings.map((reading, at) => ({ page: pages[at], reading }));
  }
}
