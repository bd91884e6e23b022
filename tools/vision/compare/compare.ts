import { area, type Box, height, width } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import type { Published } from "#sdk";
import { requirePage } from "#sdk/pages.ts";
import { crop, grown, type Pixels, type Point, type Size } from "#engines/image/pixels.ts";
import { encodePng } from "#engines/image/pixmap.ts";
import { type Answer, ask, unlessFailing } from "../model.ts";
import { open } from "../pictures.ts";
import type { VisionContext } from "../settings.ts";
import { type Aligned, aligned, type Compared } from "./align.ts";
import { changesBetween, markedUp } from "./changes.ts";

interface Request {
  first: string;
  second: string;
  question?: string;
  page?: number;
  output?: string;
  password?: string;
  model?: string;
}

/** What `compare_images` returns. `text` is the model's account, and `fallback` why there is none. */
export interface Comparison extends Partial<Published> {
  changed_percent: number;
  /** The largest first. */
  regions: (Point & Size)[];
  region_count: number;
  method: string;
  text: string;
  model?: string;
  fallback?: string;
}

const MAX_LISTED = 20;
const PDF_DPI = 150;
const CLOSE_UP_MARGIN = 100;

/** Compares two pictures by their pixels, and asks the model about them if they differ or there is a question. */
export async function compare(request: Request, context: VisionContext): Promise<Comparison> {
  if (request.output && !/\.png$/i.test(request.output)) {
    throw new ToolError(
      "invalid_input",
      `The marked-up picture is a PNG, but "output" is ${request.output}`,
      "End it in .png",
    );
  }
  const pair = aligned(await load(request.first, request, context), await load(request.second, request, context));
  const changes = changesBetween(pair);
  const { regions, share } = changes;
  const answer = regions.length > 0 || request.question
    ? await unlessFailing(account({ ...request, pair, largest: regions[0] }, context), context)
    : undefined;
  return {
    // One changed pixel must not round to nothing.
    changed_percent: Number(share < 0.001 ? (100 * share).toPrecision(1) : (100 * share).toFixed(2)),
    regions: regions.slice(0, MAX_LISTED).map((box) => ({
      x: box.left,
      y: box.top,
      width: width(box),
      height: height(box),
    })),
    region_count: regions.length,
    method: pair.method,
    text: "",
    ...answer instanceof ToolError ? { fallback: answer.message } : answer,
    ...request.output && await context.publish(await encodePng(markedUp(pair.second, changes))),
  };
}

async function load(path: string, { page, password }: Request, context: VisionContext): Promise<Compared> {
  using picture = await open({ path, password }, context);
  if (picture.pageCount > 1 && page === undefined) {
    throw new ToolError("invalid_input", `${path} has ${picture.pageCount} pages`, `Name the one to compare as "page"`);
  }
  const number = picture.pageCount > 1 ? page! : 1;
  requirePage(number, picture.pageCount, path);
  return { pixels: await picture.page(number, { dpi: PDF_DPI }), isLossy: ["JPEG", "WebP"].includes(picture.format) };
}

function account(
  { pair, largest, question, model }: Request & { pair: Aligned; largest?: Box },
  context: VisionContext,
): Promise<Answer> {
  const wholes = [pair.first, pair.second];
  const isSmall = largest && area(largest) < pair.first.width * pair.first.height / 10;
  const closeUps: Pixels[] = isSmall ? wholes.map((whole) => crop(whole, grown(largest, CLOSE_UP_MARGIN, whole))) : [];
  const prompt = [
    "The first image is before, and the second is after.",
    ...isSmall ? ["The third and fourth are close-ups of the largest change, before and after."] : [],
    ...largest ? [] : ["Their pixels are the same."],
    question ?? "Say briefly what changed.",
  ].join(" ");
  return ask({ prompt, pictures: [...wholes, ...closeUps], model }, context);
}
