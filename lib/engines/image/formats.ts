import { Buffer } from "node:buffer";
import { ToolError } from "#base/errors.ts";

/** The formats that can be read. */
export type Format = "PNG" | "JPEG" | "WebP" | "GIF" | "BMP" | "TIFF" | "PDF";

// Each is matched against a file's first bytes, as Latin-1.
const READABLE: [Format, RegExp][] = [
  ["PNG", /^\x89PNG/],
  ["JPEG", /^\xff\xd8\xff/],
  ["WebP", /^RIFF.{4}WEBP/s],
  ["GIF", /^GIF8[79]a/],
  ["BMP", /^BM.{13}\0\0\0/s],
  ["TIFF", /^(II\*\0|MM\0\*)/],
  ["PDF", /%PDF-/],
];

const MAGICK = "Convert it first: magick FILE out.png";
const UNREADABLE: [string, RegExp, string][] = [
  [
    "an AVIF image",
    /^.{4}ftyp(avi[fs]|mif1.{4,20}avif)/s,
    "Convert it first: avifdec FILE out.png, or magick FILE out.png",
  ],
  [
    "a HEIC image",
    /^.{4}ftyp(he[iv][cxms]|m[is]f1)/s,
    "Convert it first: heif-convert FILE out.jpg, or on macOS sips -s format jpeg FILE --out out.jpg",
  ],
  ["a video", /^(.{4}ftyp|.E\xdf\xa3)/s, "Take a frame from it first: ffmpeg -i FILE -frames:v 1 out.png"],
  ["a JPEG XL image", /^(\xff\n|.{4}JXL )/s, "Convert it first: djxl FILE out.png"],
  ["a JPEG 2000 image", /^(.{4}jP {2}|\xffO\xffQ)/s, MAGICK],
  ["a BigTIFF image", /^(II\+\0|MM\0\+)/, MAGICK],
  ["a Photoshop file", /^8BPS/, MAGICK],
  ["a Netpbm image", /^P[1-7]\s+[#\dW]/, MAGICK],
  ["a DjVu document", /^AT&TFORM/, "Convert it first: ddjvu -format=pdf FILE out.pdf"],
  ["an HTML page", /<!doctype html|<html/i, "If it was downloaded, the download failed: fetch it again"],
  ["an SVG drawing", /<svg[\s>]/, "Read it as text, or convert it: rsvg-convert FILE -o out.png"],
  ["a ZIP archive or an Office file", /^PK/, "Unpack it, or turn it into a PDF with create_pdf"],
];

/** A file's format, by its content whatever its name. One that cannot be read is named, with a way to convert it. */
export function formatOf(bytes: Uint8Array, name: string): Format {
  if (bytes.length === 0) throw new ToolError("invalid_input", `${name} is empty`, "Save or download it again");
  const head = Buffer.from(bytes.subarray(0, 1024)).toString("latin1");
  const readable = READABLE.find(([, pattern]) => pattern.test(head));
  if (readable) return readable[0];
  const [kind, , remedy] = UNREADABLE.find(([, pattern]) => pattern.test(head)) ?? [];
  if (remedy) throw new ToolError("invalid_input", `${name} is ${kind}, which cannot be read`, remedy);
  const formats = READABLE.map(([format]) => format).join(", ");
  throw new ToolError("invalid_input", `${name} is not an image or a PDF`, `Give one of: ${formats}`);
}
