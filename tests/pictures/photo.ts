// Makes a photograph of a drawn page: in perspective, on a desk with a grain.
import type { Pixmap } from "mupdf";
import { seededRandom } from "../stress/run.ts";
import { draw } from "./draw.ts";

/** The shade of each desk at a point. The paper's is 230. */
const DESKS = {
  wood: (x, y, random) => 60 + 25 * Math.sin(y / 3 + 2 * Math.sin(x / 40)) + random(30),
  white: (x, _y, random) => 214 + x / 200 + random(5),
};

/** `tilt` is how much further away the page's top is than its foot, and `degrees` how it is turned. */
export function photographed(sheet: Pixmap, { tilt = 0, degrees = 0, width = 1100, height = 900, desk = "wood" } = {}) {
  const photo = draw(width, height);
  const [from, to] = [sheet.getPixels(), photo.getPixels()];
  const [across, down] = [sheet.getWidth(), sheet.getHeight()];
  const [sin, cos] = [Math.sin(degrees * Math.PI / 180), Math.cos(degrees * Math.PI / 180)];
  const random = seededRandom();
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [u, v] = [(x - width / 2) * cos + (y - height / 2) * sin, (y - height / 2) * cos - (x - width / 2) * sin];
      const depth = 1 / Math.max(1 + tilt * v / down, 0.1);
      const [column, row] = [u * depth + across / 2, v * depth + down / 2];
      const isPaper = column >= 0 && column < across - 1 && row >= 0 && row < down - 1;
      const at = (right: number, below: number) =>
        from[3 * ((Math.floor(row) + below) * across + Math.floor(column) + right)] *
        Math.abs(1 - right - column % 1) * Math.abs(1 - below - row % 1);
      const grain = DESKS[desk](x, y, random);
      to.fill(
        isPaper ? 0.9 * (at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1)) : grain,
        3 * (y * width + x),
        3 * (y * width + x + 1),
      );
    }
  }
  return photo;
}
