import { Buffer } from "node:buffer";
import { readTables, type Tables, words, writeTables } from "../truetype.ts";

const DRAWING_TABLES = ["head", "hhea", "maxp", "hmtx", "vhea", "vmtx", "loca", "glyf", "cmap", "post", "OS/2"];
const LOCA_FORMAT_AT = 50;
const GLYPH_HEADER = 10;
const COMPONENT = { wide: 0x1, scale: 0x8, more: 0x20, twoScales: 0x40, matrix: 0x80, hinted: 0x100 };

/**
 * A TrueType font with only its outlines and metrics. Hints fit letters to a coarse screen's pixels, which viewers of
 * PDF seldom do, and are often half of a subset. A font that cannot be followed gives undefined.
 */
export function withoutHints(file: Uint8Array): Uint8Array | undefined {
  try {
    const all = readTables(file);
    if (!["head", "maxp", "loca", "glyf"].every((tag) => all.has(tag))) return undefined;
    const tables: Tables = new Map([...all].filter(([tag]) => DRAWING_TABLES.includes(tag)));
    const [loca, glyf] = [all.get("loca")!, all.get("glyf")!];
    const isLong = all.get("head")!.readUInt16BE(LOCA_FORMAT_AT) === 1;
    const startOf = (id: number): number => isLong ? loca.readUInt32BE(4 * id) : 2 * loca.readUInt16BE(2 * id);
    const places = Buffer.alloc(loca.length);
    const parts: Buffer[] = [];
    for (let id = 0, end = 0, count = all.get("maxp")!.readUInt16BE(4); id < count; id++) {
      if (startOf(id) > startOf(id + 1)) return undefined;
      const glyph = bare(glyf.subarray(startOf(id), startOf(id + 1)));
      parts.push(glyph, Buffer.alloc(glyph.length % 2));
      end += glyph.length + glyph.length % 2;
      if (isLong) places.writeUInt32BE(end, 4 * id + 4);
      else places.writeUInt16BE(end / 2, 2 * id + 2);
    }
    return writeTables(tables.set("loca", places).set("glyf", Buffer.concat(parts)));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function bare(glyph: Buffer): Buffer {
  const contours = glyph.length === 0 ? 0 : glyph.readInt16BE(0);
  if (contours === 0) return Buffer.alloc(0);
  if (contours > 0) {
    const at = GLYPH_HEADER + 2 * contours;
    return Buffer.concat([glyph.subarray(0, at), words(0), glyph.subarray(at + 2 + glyph.readUInt16BE(at))]);
  }
  let at = GLYPH_HEADER;
  for (let flags = COMPONENT.more; flags & COMPONENT.more;) {
    flags = glyph.readUInt16BE(at);
    glyph.writeUInt16BE(flags & ~COMPONENT.hinted, at);
    const scales = flags & COMPONENT.scale ? 1 : flags & COMPONENT.twoScales ? 2 : flags & COMPONENT.matrix ? 4 : 0;
    at += (flags & COMPONENT.wide ? 8 : 6) + 2 * scales;
  }
  return glyph.subarray(0, at);
}
