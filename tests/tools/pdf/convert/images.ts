// Pictures for tests, whose left half is red and whose right half is blue.
import { loadMupdf } from "#engines/mupdf.ts";
import { jpeg as encodeJpeg } from "../../../pictures/formats.ts";

const mupdf = await loadMupdf();

function halves(width: number, height: number, { dpi = 96, clear = false } = {}) {
  const pixmap = new mupdf.Pixmap(mupdf.ColorSpace.DeviceRGB, [0, 0, width, height], clear);
  const [left, right] = clear ? [[255, 0, 0, 255], [0, 0, 0, 0]] : [[255, 0, 0], [0, 0, 255]];
  pixmap.getPixels().set(
    Array.from({ length: width * height }, (_, at) => at % width < width / 2 ? left : right).flat(),
  );
  pixmap.setResolution(dpi, dpi);
  return pixmap;
}

/** With `clear`, the right half is transparent. */
export function png(width = 80, height = 40, options = {}) {
  return halves(width, height, options).asPNG().slice();
}

/** A JPEG whose EXIF asks for this orientation. */
export function jpeg(width = 80, height = 40, orientation = 1) {
  return encodeJpeg(halves(width, height), { orientation });
}
