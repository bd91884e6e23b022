import { deflateSync } from "node:zlib";
import type { PDFDocument, PDFObject } from "mupdf";
import { oneOrMany, sourcesOf, takeBytes } from "#engines/pdf/objects.ts";

const PLAIN_FILTER = /^(Flate|LZW|RunLength|ASCII85|ASCIIHex)Decode$/;
// Past this, unpacking costs much time and memory, and the stream is seldom packed badly.
const MAX_REPACKED_BYTES = 2 * 1024 * 1024;

/** The streams that a saved copy would hold. */
export function usedStreams(document: PDFDocument): PDFObject[] {
  return sourcesOf(document).filter(({ isStream }) => isStream).map(({ object }) => object);
}

/** The bytes that a stream takes in the file. */
export function storedBytes(stream: PDFObject): number {
  return stream.get("Length").asNumber();
}

/** The names of a stream's filters. */
export function filtersOf(stream: PDFObject): string[] {
  return oneOrMany(stream.get("Filter")).map((filter) => filter.asName());
}

/** Replaces what a stream stores. */
export function store(stream: PDFObject, bytes: Uint8Array, filter: string): void {
  stream.writeRawStream(bytes);
  stream.put("Filter", filter);
  stream.delete("DecodeParms");
}

/** Packs each stream as tightly as deflate can, where that is a gain. */
export function deflateStreams(streams: PDFObject[]): void {
  for (const stream of streams) {
    const filters = filtersOf(stream);
    // PDF/A wants metadata readable as it is.
    if (!filters.every((name) => PLAIN_FILTER.test(name)) || stream.get("Type").asName() === "Metadata") continue;
    const isPacked = filters.join() === "FlateDecode";
    if (isPacked && (storedBytes(stream) > MAX_REPACKED_BYTES || !stream.get("DecodeParms").isNull())) continue;
    const plain = takeBytes(stream.readStream());
    const packed = deflateSync(plain, { level: plain.length > MAX_REPACKED_BYTES ? 6 : 9 });
    if (plain.length > 0 && packed.length < storedBytes(stream)) store(stream, packed, "FlateDecode");
  }
}
