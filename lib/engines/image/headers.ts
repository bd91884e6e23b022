// What must be known before decoding, and MuPDF does not tell. Reading past a file's end throws a RangeError.
import { Buffer } from "node:buffer";
import type { Format } from "./formats.ts";
import type { Size } from "./pixels.ts";

/** One page of a TIFF, or the main entry of an EXIF block, which has the same layout. */
export interface Directory extends Size {
  orientation: number;
}

const TAGS: Record<number, keyof Directory> = { 256: "width", 257: "height", 274: "orientation" };
const SHORT = 3;

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The first `most` directories of a TIFF. */
export function tiffDirectories(bytes: Uint8Array, most: number): Directory[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = bytes[0] === 0x49;
  const directories = new Map<number, Directory>();
  for (let at = view.getUint32(4, little); at !== 0 && directories.size < most;) {
    if (directories.has(at)) throw new RangeError("its pages form a loop");
    const directory = { width: 0, height: 0, orientation: 1 };
    directories.set(at, directory);
    const end = at + 2 + 12 * view.getUint16(at, little);
    for (at += 2; at < end; at += 12) {
      const field = TAGS[view.getUint16(at, little)];
      if (!field) continue;
      const isShort = view.getUint16(at + 2, little) === SHORT;
      directory[field] = isShort ? view.getUint16(at + 8, little) : view.getUint32(at + 8, little);
    }
    at = view.getUint32(end, little);
  }
  return [...directories.values()];
}

/** The size of a WebP's canvas. */
export function webpSize(bytes: Uint8Array): Size {
  const file = bufferOf(bytes);
  const kind = file.toString("latin1", 12, 16);
  if (kind === "VP8X") return { width: file.readUIntLE(24, 3) + 1, height: file.readUIntLE(27, 3) + 1 };
  if (kind !== "VP8L") return { width: file.readUInt16LE(26) & 0x3fff, height: file.readUInt16LE(28) & 0x3fff };
  const bits = file.readUInt32LE(21);
  return { width: (bits & 0x3fff) + 1, height: (bits >> 14 & 0x3fff) + 1 };
}

/** The EXIF orientation of a JPEG, PNG or WebP; 1 when it has none. A file that stops early throws. */
export function orientationOf(bytes: Uint8Array, format: Format): number {
  const file = bufferOf(bytes);
  const exif = format === "JPEG" ? jpegExif(file) : format === "PNG" ? pngExif(file) : webpChunks(file).get("EXIF");
  try {
    const tiff = exif?.toString("latin1", 0, 4) === "Exif" ? exif.subarray(6) : exif;
    return tiff ? tiffDirectories(tiff, 1)[0].orientation : 1;
  } catch {
    // Editors often leave broken EXIF behind in a sound picture.
    return 1;
  }
}

function jpegExif(file: Buffer): Buffer | undefined {
  const [APP1, START_OF_SCAN, END] = [0xe1, 0xda, Buffer.of(0xff, 0xd9)];
  let exif: Buffer | undefined;
  let at = 2;
  while (file.readUInt8(at + 1) !== START_OF_SCAN) {
    const isPadding = file[at] !== 0xff || file[at + 1] === 0xff;
    const end = isPadding ? at + 1 : at + 2 + file.readUInt16BE(at + 2);
    if (file[at + 1] === APP1 && file.toString("latin1", at + 4, at + 8) === "Exif") {
      exif ??= file.subarray(at + 4, end);
    }
    at = end;
  }
  // The decoder would fill the missing part with grey, and say nothing.
  if (!file.includes(END, at)) throw new RangeError("it has no end");
  return exif;
}

function pngExif(file: Buffer): Buffer | undefined {
  let exif: Buffer | undefined;
  for (let at = 8; file.toString("latin1", at + 4, at + 8) !== "IEND";) {
    const end = at + 8 + file.readUInt32BE(at);
    if (file.toString("latin1", at + 4, at + 8) === "eXIf") exif = file.subarray(at + 8, end);
    at = end + 4;
  }
  return exif;
}

/** The first chunk of each kind in a WebP; none for another format. */
export function webpChunks(bytes: Uint8Array): Map<string, Buffer> {
  const file = bufferOf(bytes);
  const chunks = new Map<string, Buffer>();
  if (file.toString("latin1", 0, 4) !== "RIFF") return chunks;
  for (let at = 12; at < file.readUInt32LE(4);) {
    const [kind, length] = [file.toString("latin1", at, at + 4), file.readUInt32LE(at + 4)];
    if (!chunks.has(kind) && /^(EXIF|ANMF)$/.test(kind)) chunks.set(kind, file.subarray(at + 8, at + 8 + length));
    at += 8 + length + length % 2;
  }
  return chunks;
}
