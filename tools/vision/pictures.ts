// Opens the files that a call names, and cuts their pages up for the model.
import { ToolError } from "#base/errors.ts";
import { parsePages } from "#sdk/pages.ts";
import { MAX_IMAGE_BYTES } from "#engines/image/limits.ts";
import { openPicture, type Picture } from "#engines/image/picture.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { scaled } from "#engines/image/resize.ts";
import { tilesOf } from "#engines/image/tiles.ts";
import { requireVision, unlessFailing } from "./model.ts";
import type { VisionContext } from "./settings.ts";

/** The arguments that name a picture. */
export interface Source {
  path: string;
  pages?: string;
  password?: string;
}

/** The side of the square into which Gemma squeezes an image. */
export const MODEL_SIDE = 896;

/** The most images in one question. */
export const MAX_VIEWS = 12;
const WITHOUT_A_MODEL = "With no model, ocr still reads the text, and view_page shows a page of a PDF";

/** Opens a path argument. Hold it with `using`. */
export async function open({ path, password }: Source, { read }: VisionContext): Promise<Picture> {
  return await openPicture({ bytes: await read(path, { maxBytes: MAX_IMAGE_BYTES }), name: path, password });
}

/** The pages that go into one question, one at a time, each with the number of images that it may become. */
export async function* pagesOf(
  source: Source & { model?: string },
  context: VisionContext,
): AsyncGenerator<[Pixels, number]> {
  using picture = await open(source, context);
  const numbers = parsePages(source.pages, picture.pageCount, source.path);
  if (numbers.length > MAX_VIEWS) {
    const happened =
      `${numbers.length} pages of ${source.path} are more than the ${MAX_VIEWS} that the model takes at once`;
    throw new ToolError(
      "too_large",
      happened,
      `Choose some, as with "pages": "1-${MAX_VIEWS}", or read them all with ocr`,
    );
  }
  // Drawing and reading the pages takes seconds, which are wasted if there is no model to show them to.
  const failure = await unlessFailing(requireVision(source.model, context), context);
  if (failure) throw new ToolError(failure.code, failure.message, WITHOUT_A_MODEL);
  for (const number of numbers) yield [await picture.page(number), Math.floor(MAX_VIEWS / numbers.length)];
}

/** A page as at most `most` images, from the top down, each near enough to a square to survive the squeeze. */
export function viewsOf(page: Pixels, most: number): Pixels[] {
  const pixels = scaled(page, Math.min(2 * MODEL_SIDE / page.width, 1));
  for (let height = Math.max(pixels.width, MODEL_SIDE);; height = Math.ceil(height * 1.3)) {
    if (pixels.height > 1.3 * height * most) continue;
    const tiles = tilesOf(pixels, height);
    if (tiles.length <= most) return tiles.map((tile) => tile.pixels);
  }
}

/** What the model must be told when a document reaches it as several images. */
export function aboutViews(views: Pixels[]): string {
  return views.length > 1 ? `The ${views.length} images are the parts of one document, in order from its top.\n` : "";
}
