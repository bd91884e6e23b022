// The container format of xls and msg files ([MS-CFB]). Existing libraries copy every stream at once, and hang on a
// damaged file whose sector chains form a loop. This reads only the requested streams, and checks each chain.
import { Buffer } from "node:buffer";
import { MAX_DEPTH, MAX_UNPACKED_BYTES, nestedTooDeeply } from "../../limits.ts";
import type { Source } from "./reader.ts";
import { damaged } from "./zip.ts";

/** A folder of a compound file. Its streams are read when they are called for. Names are in lower case. */
export interface Storage {
  storages: Map<string, Storage>;
  streams: Map<string, () => Buffer>;
}

/** Bytes cut into sectors, and the table that gives the sector after each. */
interface Sectors {
  data: Buffer;
  size: number;
  next: Buffer;
}

const LAST_SECTOR = 0xfffffffa;
const NO_ENTRY = 0xffffffff;
const ENTRY_BYTES = 128;
const STORAGE_TYPE = 1;
const MINI_SECTOR_BYTES = 64;
const SMALLEST_FULL_STREAM = 4096;

/** The top folder of a compound file. */
export function openCompoundFile({ name, bytes }: Source): Storage {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return checked(name, () => {
    const sectors = sectorsOf(file);
    const directory = chainOf(sectors, file.readUInt32LE(48));
    const next = chainOf(sectors, file.readUInt32LE(60));
    const miniSectors = { data: chainOf(sectors, directory.readUInt32LE(116)), size: MINI_SECTOR_BYTES, next };
    let bytesRead = 0;
    return storageAt(0, { name, directory, seen: new Set(), depth: 0 }, (start, size) =>
      checked(name, () => {
        if ((bytesRead += size) > MAX_UNPACKED_BYTES) throw new RangeError("Streams share their sectors");
        return chainOf(size < SMALLEST_FULL_STREAM ? miniSectors : sectors, start, size);
      }));
  });
}

/** Runs a parser of binary data. A read past the end of its bytes means that the file is damaged. */
export function checked<Result>(name: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError ? damaged(name, "it is cut short, or its structure is broken") : error;
  }
}

function sectorsOf(file: Buffer): Sectors {
  const size = 2 ** file.readUInt16LE(30);
  if (size !== 512 && size !== 4096) throw new RangeError("No such sector size");
  const data = file.subarray(size);
  const count = Math.min(file.readUInt32LE(44), data.length / size);
  const tableSectors: Buffer[] = [];
  // The header lists the table's first 109 sectors. Each further list ends with the number of the next.
  for (let list = file.subarray(76, 512), following = file.readUInt32LE(68); tableSectors.length < count;) {
    for (let at = 0; at < list.length && tableSectors.length < count; at += 4) {
      tableSectors.push(data.subarray(list.readUInt32LE(at) * size).subarray(0, size));
    }
    if (following > LAST_SECTOR) break;
    list = data.subarray(following * size).subarray(0, size - 4);
    following = data.readUInt32LE(following * size + size - 4);
  }
  return { data, size, next: Buffer.concat(tableSectors) };
}

function chainOf({ data, size, next }: Sectors, start: number, length?: number): Buffer {
  const parts: Buffer[] = [];
  for (let sector = start; sector <= LAST_SECTOR && parts.length * size < (length ?? Infinity);) {
    if (parts.length * size > data.length) throw new RangeError("The chain is a loop");
    parts.push(data.subarray(sector * size, (sector + 1) * size));
    sector = next.readUInt32LE(sector * 4);
  }
  const whole = Buffer.concat(parts);
  if (whole.length < (length ?? 0)) throw new RangeError("The chain is cut short");
  return whole.subarray(0, length);
}

function storageAt(
  index: number,
  walk: { name: string; directory: Buffer; seen: Set<number>; depth: number },
  read: (start: number, size: number) => Buffer,
): Storage {
  const { name, directory, seen, depth } = walk;
  if (depth > MAX_DEPTH) throw nestedTooDeeply(name);
  const storage: Storage = { storages: new Map(), streams: new Map() };
  const waiting = [directory.readUInt32LE(index * ENTRY_BYTES + 76)];
  for (const child of waiting) {
    if (child === NO_ENTRY || seen.has(child)) continue;
    seen.add(child);
    const entry = directory.subarray(child * ENTRY_BYTES, (child + 1) * ENTRY_BYTES);
    waiting.push(entry.readUInt32LE(68), entry.readUInt32LE(72));
    const key = entry.toString("utf16le", 0, entry.readUInt16LE(64) - 2).toLowerCase();
    const [start, size] = [entry.readUInt32LE(116), entry.readUInt32LE(120)];
    if (entry[66] === STORAGE_TYPE) storage.storages.set(key, storageAt(child, { ...walk, depth: depth + 1 }, read));
    else storage.streams.set(key, () => read(start, size));
  }
  return storage;
}
