// Zip libraries trust the size that an entry declares, and keep inflating if it is false. This uses zlib, which stops
// at the declared size, and reads only the requested entries.
import { Buffer } from "node:buffer";
import { inflateRawSync } from "node:zlib";
import { messageOf, ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { MAX_UNPACKED_BYTES } from "../../limits.ts";
import { encrypted } from "./errors.ts";
import type { Source } from "./reader.ts";

interface Entry {
  flags: number;
  method: number;
  size: number;
  packedSize: number;
  headerAt: number;
}

const END_SIGNATURE = Buffer.from("PK\x05\x06", "latin1");
const ENTRY_SIGNATURE = 0x02014b50;
const ZIP64_EXTRA_ID = 1;
/** A field with this value has its true value in a ZIP64 record. */
const IN_ZIP64 = 0xffffffff;
const ENCRYPTED_FLAG = 1;
const STORED = 0;
const SMALLEST_CHUNK = 64;

/** The entries of a zip file, by their paths in any letter case. */
export class Zip {
  readonly name: string;
  #file: Buffer;
  #entries: Map<string, Entry>;
  #unpacked = 0;

  constructor({ name, bytes }: Source) {
    this.name = name;
    this.#file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    try {
      this.#entries = readDirectory(this.#file);
    } catch {
      throw damaged(name, "its list of contents is missing or broken");
    }
    const total = this.#entries.values().reduce((sum, { size }) => sum + size, 0);
    if (total > MAX_UNPACKED_BYTES) throw unpacksTooLarge(name, MAX_UNPACKED_BYTES);
  }

  /** The paths of the entries, in lower case. */
  get paths(): string[] {
    return [...this.#entries.keys()];
  }

  has(path: string): boolean {
    return this.#entries.has(path.toLowerCase());
  }

  /** The content of an entry, or undefined if there is none at that path. */
  read(path: string, maxBytes = MAX_UNPACKED_BYTES): Uint8Array | undefined {
    const entry = this.#entries.get(path.toLowerCase());
    if (!entry) return undefined;
    if (entry.size > maxBytes) throw unpacksTooLarge(`${path} in ${this.name}`, maxBytes);
    // Many references to one large entry are also a zip bomb.
    if ((this.#unpacked += entry.size) > MAX_UNPACKED_BYTES) throw unpacksTooLarge(this.name, MAX_UNPACKED_BYTES);
    if (entry.flags & ENCRYPTED_FLAG) throw encrypted(this.name);
    try {
      return unpack(this.#file, entry);
    } catch (error) {
      throw damaged(this.name, `${path} cannot be unpacked: ${messageOf(error)}`);
    }
  }
}

/** The error for a file that cannot be read. */
export function damaged(name: string, cause: string): ToolError {
  return new ToolError("invalid_input", `${name} is damaged (${cause})`, "Get a new copy, or save it again");
}

function unpacksTooLarge(what: string, limit: number): ToolError {
  return new ToolError("too_large", `${what} unpacks to more than ${formatBytes(limit)}`, "Split the file");
}

// The offsets are those of PKWARE's APPNOTE, section 4.3.
function readDirectory(file: Buffer): Map<string, Entry> {
  const end = file.lastIndexOf(END_SIGNATURE);
  if (end < 0) throw new RangeError("No end record");
  const readLong = (at: number): number => Number(file.readBigUInt64LE(at));
  let at = file.readUInt32LE(end + 16);
  if (at === IN_ZIP64) at = readLong(readLong(end - 12) + 48);
  const entries = new Map<string, Entry>();
  while (file.readUInt32LE(at) === ENTRY_SIGNATURE) {
    const extraAt = at + 46 + file.readUInt16LE(at + 28);
    const extraEnd = extraAt + file.readUInt16LE(at + 30);
    let longAt = extraAt;
    while (longAt + 4 <= extraEnd && file.readUInt16LE(longAt) !== ZIP64_EXTRA_ID) {
      longAt += 4 + file.readUInt16LE(longAt + 2);
    }
    let longsRead = 0;
    const [size, packedSize, headerAt] = [24, 20, 42].map((offset) => file.readUInt32LE(at + offset))
      .map((value) => value === IN_ZIP64 ? readLong(longAt + 4 + 8 * longsRead++) : value);
    const path = file.toString("utf8", at + 46, extraAt).replaceAll("\\", "/").toLowerCase();
    const [flags, method] = [file.readUInt16LE(at + 8), file.readUInt16LE(at + 10)];
    entries.set(path, { flags, method, size, packedSize, headerAt });
    at = extraEnd + file.readUInt16LE(at + 32);
  }
  return entries;
}

function unpack(file: Buffer, { method, size, packedSize, headerAt }: Entry): Uint8Array {
  const start = headerAt + 30 + file.readUInt16LE(headerAt + 26) + file.readUInt16LE(headerAt + 28);
  const packed = file.subarray(start, start + packedSize);
  // One chunk that holds it all saves zlib a second copy.
  const chunkSize = Math.max(size + 1, SMALLEST_CHUNK);
  const data = method === STORED ? packed : inflateRawSync(packed, { chunkSize, maxOutputLength: chunkSize });
  if (data.length !== size) throw new RangeError("It is not of the size that it claims");
  return data;
}
