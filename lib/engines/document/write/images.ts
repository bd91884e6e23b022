import type { Picture } from "../model.ts";

/** A picture's file. */
export interface ImageFile {
  type: "png" | "jpg";
  data: Uint8Array;
}

/** A picture's file, and the size in points at which it is shown. */
export interface Image extends ImageFile {
  width: number;
  height: number;
}

/** The image of each picture that has one. */
export type Images = Map<Picture, Image>;

export const PIXELS_PER_POINT = 96 / 72;

/** An image as a `data:` address. */
export function dataUrl({ type, data }: ImageFile): string {
  return `data:image/${type === "jpg" ? "jpeg" : type};base64,${data.toBase64()}`;
}
