import { Buffer } from "node:buffer";

/** A TrueType font's tables, by their tags. */
export type Tables = Map<string, Buffer>;

const VERSION = 0x00010000;
const HEADER = 12;
const ENTRY = 16;
const WHOLE_FILE_SUM = 0xb1b0afba;

/** Cuts a font into its tables. A file that is cut short throws a RangeError. */
export function readTables(file: Uint8Array): Tables {
  const bytes = Buffer.from(file);
  const tables: Tables = new Map();
  for (let index = 0, count = bytes.readUInt16BE(4); index < count; index++) {
    const at = HEADER + ENTRY * index;
    const [start, length] = [bytes.readUInt32BE(at + 8), bytes.readUInt32BE(at + 12)];
    if (start + length > bytes.length) throw new RangeError("A table runs past the end of the font");
    tables.set(bytes.toString("latin1", at, at + 4), bytes.subarray(start, start + length));
  }
  return tables;
}

/** Joins tables, `head` among them, into a font. */
export function writeTables(tables: Tables): Uint8Array {
  const tags = [...tables.keys()].sort();
  const padded = (length: number): number => Math.ceil(length / 4) * 4;
  let start = HEADER + ENTRY * tags.length;
  const file = Buffer.alloc(tables.values().reduce((sum, { length }) => sum + padded(length), start));
  const power = Math.floor(Math.log2(tags.length));
  file.writeUInt32BE(VERSION);
  words(tags.length, ENTRY << power, power, ENTRY * tags.length - (ENTRY << power)).copy(file, 4);
  let adjustmentAt = 0;
  for (const [index, tag] of tags.entries()) {
    const [table, at] = [tables.get(tag)!, HEADER + ENTRY * index];
    table.copy(file, start);
    if (tag === "head") file.writeUInt32BE(0, adjustmentAt = start + 8);
    file.write(tag, at, "latin1");
    file.writeUInt32BE(checksum(file.subarray(start, start + padded(table.length))), at + 4);
    file.writeUInt32BE(start, at + 8);
    file.writeUInt32BE(table.length, at + 12);
    start += padded(table.length);
  }
  file.writeUInt32BE((WHOLE_FILE_SUM - checksum(file)) >>> 0, adjustmentAt);
  return file;
}

/** Numbers of 16 bits, as a font stores them. */
export function words(...values: number[]): Buffer {
  return Buffer.from(values.flatMap((value) => [value >> 8, value]));
}

function checksum(bytes: Buffer): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += 4) sum = (sum + bytes.readUInt32BE(at)) >>> 0;
  return sum;
}
