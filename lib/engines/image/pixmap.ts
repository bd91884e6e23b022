import type { ColorSpace, Device, Matrix, Page, Pixmap, Rect } from "mupdf";
import { borrow, loadMupdf, type Mupdf } from "#engines/mupdf.ts";
import { flatten } from "./flatten.ts";
import type { Pixels } from "./pixels.ts";

/** A page of any size is drawn with no more pixels than this, which A3 at 300 dpi stays under. */
const MAX_PAGE_PIXELS = 20_000_000;

/** Has `draw` use a device, and then closes and frees it. */
export function drawOn(device: Device, draw: (device: Device) => void): void {
  borrow(device, () => {
    draw(device);
    device.close();
  });
}

/** A white pixmap over `bounds`, in RGB unless a `space` is given, with what `draw` paints through `matrix`. */
export function painted(
  mupdf: Mupdf,
  { bounds, space, matrix }: { bounds: Rect; space?: ColorSpace; matrix?: Matrix },
  draw: (device: Device) => void,
): Pixmap {
  const pixmap = new mupdf.Pixmap(space ?? mupdf.ColorSpace.DeviceRGB, bounds, false);
  try {
    pixmap.clear(255);
    drawOn(new mupdf.DrawDevice(matrix ?? mupdf.Matrix.identity, pixmap), draw);
    return pixmap;
  } catch (error) {
    pixmap.destroy();
    throw error;
  }
}

/** A copy of a grey or RGB pixmap, with any transparency flattened. */
export function pixelsOf(pixmap: Pixmap): Pixels {
  const channels = pixmap.getNumberOfComponents() - pixmap.getAlpha() === 1 ? 1 : 3;
  const shape = { width: pixmap.getWidth(), height: pixmap.getHeight(), channels } as const;
  const data = pixmap.getPixels();
  return pixmap.getAlpha() ? flatten({ ...shape, data }) : { ...shape, data: new Uint8Array(data) };
}

/** Draws a page as a viewer shows it. `scale` is the pixels for each point, and is less than asked on a huge page. */
export async function renderPage(
  page: Page,
  { dpi = 300, channels = 1 }: { dpi?: number; channels?: 1 | 3 } = {},
): Promise<Pixels & { scale: number }> {
  const { ColorSpace, Matrix } = await loadMupdf();
  const [left, top, right, bottom] = page.getBounds();
  const scale = Math.min(dpi / 72, Math.sqrt(MAX_PAGE_PIXELS / ((right - left) * (bottom - top))));
  const space = channels === 1 ? ColorSpace.DeviceGray : ColorSpace.DeviceRGB;
  return { ...borrow(page.toPixmap(Matrix.scale(scale, scale), space, false, true), pixelsOf), scale };
}

/** The picture as a PNG file. */
export async function encodePng({ width, height, channels, data }: Pixels): Promise<Uint8Array> {
  const { ColorSpace, Pixmap } = await loadMupdf();
  const space = channels === 1 ? ColorSpace.DeviceGray : ColorSpace.DeviceRGB;
  return borrow(new Pixmap(space, [0, 0, width, height], false), (pixmap) => {
    pixmap.getPixels().set(data);
    return pixmap.asPNG();
  });
}
