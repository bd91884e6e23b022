import { type Box, height, width } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import { openPicture } from "#engines/image/picture.ts";
import { encodePng } from "#engines/image/pixmap.ts";
import type { Picture } from "../model.ts";
import { allBlocks } from "../text.ts";
import type { Placed } from "./flow.ts";
import { type Image, type ImageFile, type Images, PIXELS_PER_POINT } from "./images.ts";

export interface PictureOptions {
  /** Draws a part of a page, for a figure that has no bytes of its own. */
  drawRegion?(section: number, box: Box): Promise<ImageFile>;
}

/** Loads all the pictures in some blocks. One that cannot be had is left out, and writers show its alt text. */
export async function loadImages(flow: Placed[], { drawRegion }: PictureOptions): Promise<Images> {
  const images: Images = new Map();
  const load = async (picture: Picture, section: number, box?: Box): Promise<void> => {
    const own = picture.bytes && await imageOf(picture.bytes);
    if (!box) return void (own && images.set(picture, own));
    const file = own ?? await drawRegion?.(section, box);
    if (file) images.set(picture, { ...file, width: width(box), height: height(box) });
  };
  for (const placed of flow) {
    for (const block of allBlocks([placed])) {
      if (block.kind === "figure") await load(block.picture, placed.section, block.box);
      for (const { picture } of "runs" in block ? block.runs : []) if (picture) await load(picture, placed.section);
    }
  }
  return images;
}

async function imageOf(bytes: Uint8Array): Promise<Image | undefined> {
  try {
    using picture = await openPicture({ bytes, name: "A picture" });
    const pixels = await picture.page(1);
    const size = { width: pixels.width / PIXELS_PER_POINT, height: pixels.height / PIXELS_PER_POINT };
    if (picture.format === "JPEG") return { type: "jpg", data: bytes, ...size };
    return { type: "png", data: picture.format === "PNG" ? bytes : await encodePng(pixels), ...size };
  } catch (error) {
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}
