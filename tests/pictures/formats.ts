// Writes drawn pictures as files. The formats that MuPDF cannot write are written in their plainest form.
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import encodeWebp, { init as loadWebp } from "@jsquash/webp/encode.js";
import type { Pixmap } from "mupdf";
import { loadMupdf } from "#engines/mupdf.ts";

const mupdf = await loadMupdf();
const ENCODERS = { png, jpg: jpeg, webp, gif, bmp, tif: tiff };

/** The extension of each format that `savePicture` writes. */
export const FORMATS = Object.keys(ENCODERS);

/** Writes a picture in a machine's project, in the format that its name says, and returns the path. */
export async function savePicture(machine, name: string, picture: Pixmap, ...furtherPages: Pixmap[]) {
  return machine.write(name, await encode(extname(name).slice(1), picture, ...furtherPages));
}

/** A picture in one of `FORMATS`. Only PNG keeps transparency, and only TIFF takes further pages. */
export async function encode(format: string, ...pages: Pixmap[]): Promise<Uint8Array> {
  return await ENCODERS[format](...pages);
}

/** An 8-bit PNG. */
export function png(picture: Pixmap) {
  return picture.asPNG().slice();
}

/** A PNG with 16 bits for each colour. */
export function deepPng(picture: Pixmap) {
  const chunk = (type: string, data: Uint8Array) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length).reverse(), body, uint32(crc32(body)).reverse()]);
  };
  const size = [picture.getWidth(), picture.getHeight()].map((side) => uint32(side).reverse());
  const rows = rowsOf(picture).map((row) => Buffer.from([0, ...[...row].flatMap((value) => [value, value])]));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([...size, Buffer.of(16, 2, 0, 0, 0)])),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.of()),
  ]);
}

/** A JPEG. With an `orientation` it has EXIF, in which 6 asks a viewer to turn it clockwise. */
export function jpeg(picture: Pixmap, { quality = 90, cmyk = false, orientation = 0 } = {}) {
  const file = (cmyk ? picture.convertToColorSpace(mupdf.ColorSpace.DeviceCMYK) : picture).asJPEG(quality, cmyk);
  // An APP1 segment with one tag, 0x0112.
  const exif = `ffe10022457869660000 4d4d002a00000008 0001 0112000300000001000${orientation}0000 00000000`;
  const segment = Buffer.from(orientation ? exif.replaceAll(" ", "") : "", "hex");
  return Buffer.concat([file.subarray(0, 2), segment, file.subarray(2)]);
}

async function webp(picture: Pixmap) {
  const codec = createRequire(import.meta.url).resolve("@jsquash/webp/codec/enc/webp_enc_simd.wasm");
  await loadWebp(new WebAssembly.Module(readFileSync(codec)));
  const [width, height] = [picture.getWidth(), picture.getHeight()];
  const rgb = picture.getPixels();
  const data = new Uint8ClampedArray(4 * width * height).map((_, at) => at % 4 === 3 ? 255 : rgb[at - (at >> 2)]);
  return new Uint8Array(await encodeWebp({ data, width, height }, { quality: 90 }));
}

/** A GIF in 128 greys. Each block clears the LZW table before it grows, so that every code is one byte. */
function gif(picture: Pixmap) {
  const [clear, end, blockPixels] = [128, 129, 100];
  const size = uint16(picture.getWidth(), picture.getHeight());
  const palette = Buffer.alloc(3 * 128).map((_, at) => Math.round(Math.floor(at / 3) * 255 / 127));
  const greys = picture.getPixels().filter((_, at) => at % 3 === 1).map((green) => green >> 1);
  const blocks = [];
  for (let at = 0; at < greys.length; at += blockPixels) {
    const codes = greys.subarray(at, at + blockPixels);
    blocks.push(Buffer.of(codes.length + 1, clear, ...codes));
  }
  const screen = [Buffer.from("GIF89a"), size, Buffer.of(0xf6, 0, 0), palette];
  const frame = [Buffer.from(","), uint16(0, 0), size, Buffer.of(0, 7), ...blocks, Buffer.of(1, end, 0)];
  return Buffer.concat([...screen, ...frame, Buffer.from(";")]);
}

/** A 24-bit BMP, whose rows run from the bottom, blue first, padded to four bytes. */
function bmp(picture: Pixmap) {
  const headerBytes = 54;
  const rows = rowsOf(picture).reverse().map((row) =>
    Buffer.concat([Buffer.from(row.map((_, at) => row[at + 2 - 2 * (at % 3)])), Buffer.alloc(-row.length & 3)])
  );
  const pixels = Buffer.concat(rows);
  return Buffer.concat([
    Buffer.from("BM"),
    uint32(headerBytes + pixels.length, 0, headerBytes, 40, picture.getWidth(), picture.getHeight()),
    uint16(1, 24),
    uint32(0, pixels.length, 0, 0, 0, 0),
    pixels,
  ]);
}

/** A TIFF in which each page is a directory of tags, its three bit depths and one deflated strip. */
function tiff(...pages: Pixmap[]) {
  const [SHORT, LONG, directoryBytes] = [3, 4, 2 + 9 * 12 + 4];
  const parts = [Buffer.from("II*\0"), uint32(8)];
  let offset = 8;
  pages.forEach((picture, index) => {
    const strip = deflateSync(Buffer.from(picture.getPixels()));
    const depths = uint16(8, 8, 8);
    const stripOffset = offset + directoryBytes + depths.length;
    const tags = [
      [256, LONG, 1, picture.getWidth()],
      [257, LONG, 1, picture.getHeight()],
      [258, SHORT, 3, offset + directoryBytes], // BitsPerSample
      [259, SHORT, 1, 8], // Compression: Deflate
      [262, SHORT, 1, 2], // PhotometricInterpretation: RGB
      [273, LONG, 1, stripOffset],
      [277, SHORT, 1, 3], // SamplesPerPixel
      [278, LONG, 1, picture.getHeight()], // RowsPerStrip
      [279, LONG, 1, strip.length],
    ];
    const padding = Buffer.alloc(strip.length % 2);
    offset = stripOffset + strip.length + padding.length;
    const entries = tags.flatMap(([tag, type, count, value]) => [uint16(tag, type), uint32(count, value)]);
    parts.push(uint16(tags.length), ...entries, uint32(index + 1 < pages.length ? offset : 0), depths, strip, padding);
  });
  return Buffer.concat(parts);
}

function rowsOf(picture: Pixmap) {
  const [pixels, stride] = [picture.getPixels(), picture.getStride()];
  return Array.from({ length: picture.getHeight() }, (_, y) => pixels.slice(y * stride, (y + 1) * stride));
}

// Both are little-endian.
const uint16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const uint32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
