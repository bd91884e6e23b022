// A JPEG is stored as the camera or editor wrote it, with its author, place, comments and thumbnail.
import { Buffer } from "node:buffer";
import type { PDFDocument, PDFObject } from "mupdf";
import { oneOrMany, sourcesOf, takeBytes } from "#engines/pdf/objects.ts";
import { filtersOf } from "../compress/streams.ts";

/** A picture's bytes, cut into what draws it and what only describes it. */
interface Parted {
  kept: Uint8Array[];
  dropped: Uint8Array[];
}

// JPEG's markers. Of the application segments, decoders need only the start of JFIF's, and Adobe's.
const [START_OF_SCAN, END_OF_IMAGE, JFIF, ADOBE, LAST_APPLICATION, COMMENT] = [0xda, 0xd9, 0xe0, 0xee, 0xef, 0xfe];
const JFIF_BYTES = 18;
// JPEG 2000's markers, and the boxes that a decoder needs.
const [START_OF_CODESTREAM, START_OF_TILE, REMARK] = [0xff4f, 0xff90, 0xff64];
const NEEDED_BOXES = /^(jP {2}|ftyp|rreq|jp2h|jp2c|jpch|jplh)$/;

/** Takes the metadata out of every JPEG and JPEG 2000 picture, without decoding it, and returns what was taken. */
export function dropPictureMetadata(document: PDFDocument): Uint8Array[] {
  return sourcesOf(document).filter(({ isStream }) => isStream).flatMap(({ object: stream }) => {
    const filter = filtersOf(stream).at(-1) ?? "";
    if (!/^(DCT|JPX)/.test(filter)) return [];
    const { kept, dropped } = (filter.startsWith("DCT") ? partJpeg : partJpeg2000)(Buffer.from(pictureFile(stream)));
    if (dropped.length === 0) return [];
    const parameters = oneOrMany(stream.get("DecodeParms"))[filtersOf(stream).length - 1];
    stream.writeRawStream(Buffer.concat(kept));
    stream.put("Filter", filter);
    if (parameters?.isDictionary()) stream.put("DecodeParms", parameters);
    else stream.delete("DecodeParms");
    return dropped;
  });
}

/** A stream with every filter undone but the last, which is the picture's own format. */
export function pictureFile(stream: PDFObject): Uint8Array {
  const filters = stream.get("Filter");
  if (filtersOf(stream).length < 2) return takeBytes(stream.readRawStream());
  stream.put("Filter", filtersOf(stream).slice(0, -1));
  try {
    return takeBytes(stream.readStream());
  } finally {
    stream.put("Filter", filters);
  }
}

/** The segments of a JPEG. Whatever follows its end is dropped too. */
export function partJpeg(bytes: Buffer): Parted {
  const parts: Parted = { kept: [], dropped: [] };
  let keptFrom = 0;
  const drop = (start: number, end: number): void => {
    parts.kept.push(bytes.subarray(keptFrom, start));
    parts.dropped.push(bytes.subarray(start, end));
    keptFrom = end;
  };
  for (let at = bytes.indexOf(0xff); at >= 0 && at + 2 <= bytes.length; at = bytes.indexOf(0xff, at)) {
    const marker = bytes[at + 1];
    if (marker === END_OF_IMAGE) {
      if (at + 2 < bytes.length) drop(at + 2, bytes.length);
      break;
    }
    // Padding, a byte of the scan, or a marker with no segment.
    if (marker === 0xff || marker < 0xc0 || marker >= 0xd0 && marker < START_OF_SCAN || at + 4 > bytes.length) {
      at++;
      continue;
    }
    const end = Math.min(at + 2 + Math.max(bytes.readUInt16BE(at + 2), 2), bytes.length);
    const isNeeded = (marker === JFIF || marker === ADOBE) && end - at <= JFIF_BYTES &&
      /^(JFIF|Adobe)/.test(bytes.toString("latin1", at + 4, end));
    if (marker === COMMENT || marker >= JFIF && marker <= LAST_APPLICATION && !isNeeded) drop(at, end);
    at = end;
  }
  parts.kept.push(bytes.subarray(keptFrom));
  return parts;
}

function partJpeg2000(bytes: Buffer): Parted {
  if (bytes.length < 8 || bytes.readUInt16BE(0) === START_OF_CODESTREAM) return partCodestream(bytes);
  const parts: Parted = { kept: [], dropped: [] };
  for (let at = 0, end; at + 8 <= bytes.length; at = end) {
    const [length, type] = [bytes.readUInt32BE(at), bytes.toString("latin1", at + 4, at + 8)];
    // A length of 0 reaches to the end, and one of 1 is followed by a longer one, which only the last box needs.
    end = length < 8 ? bytes.length : at + length;
    if (type !== "jp2c" || length === 1) {
      parts[NEEDED_BOXES.test(type) ? "kept" : "dropped"].push(bytes.subarray(at, end));
    } else {
      const { kept, dropped } = partCodestream(bytes.subarray(at + 8, end));
      const box = Buffer.concat([bytes.subarray(at, at + 8), ...kept]);
      box.writeUInt32BE(box.length);
      parts.kept.push(box);
      parts.dropped.push(...dropped);
    }
  }
  return parts;
}

function partCodestream(bytes: Buffer): Parted {
  const parts: Parted = { kept: [bytes.subarray(0, 2)], dropped: [] };
  let at = 2;
  while (at + 4 <= bytes.length && bytes.readUInt16BE(at) !== START_OF_TILE) {
    const end = at + 2 + bytes.readUInt16BE(at + 2);
    parts[bytes.readUInt16BE(at) === REMARK ? "dropped" : "kept"].push(bytes.subarray(at, end));
    at = end;
  }
  parts.kept.push(bytes.subarray(at));
  return parts;
}
