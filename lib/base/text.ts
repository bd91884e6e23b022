// The one place where a user's bytes become text. The detector is large, so import this only where it is about to be used.
// Formats that are UTF-8 by definition, such as TOML and JSON, need only a TextDecoder.
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { chardet } from "jschardet";
import { ToolError } from "./errors.ts";

/**
 * The encodings that programs use today, as the detector's name and the decoder's name. The detector mistakes short
 * texts for rarer ones, such as the code pages of DOS and the classic Mac, so those must be declared.
 */
const DETECTED: Record<string, string> = {
  "ascii": "utf-8",
  "utf-8": "utf-8",
  "utf-16": "utf-16",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  "cp1250": "windows-1250",
  "cp1251": "windows-1251",
  "cp1252": "windows-1252",
  "cp1253": "windows-1253",
  "cp1254": "windows-1254",
  "cp1255": "windows-1255",
  "cp1256": "windows-1256",
  "cp1257": "windows-1257",
  "cp932": "shift_jis",
  "cp949": "euc-kr",
  "euc_jis_2004": "euc-jp",
  "gb18030": "gb18030",
  "big5hkscs": "big5",
};

/**
 * A few words cannot tell Windows code pages apart ("café" passes for Greek), so a short text gets the most common one.
 */
const SHORT_TEXT_BYTES = 48;
const ALL_ENCODINGS = Object.keys(DETECTED);
const SHORT_TEXT_ENCODINGS = ALL_ENCODINGS.filter((name) => name === "cp1252" || !name.startsWith("cp125"));

/** The text of a file or a reply. A declared `charset` wins over detection, and a byte order mark over both. */
export function decodeText(bytes: Uint8Array, charset: string = encodingOf(bytes)): string {
  if (isCharset(charset)) return legacyHookDecode(bytes, charset);
  const remedy = "Name one such as utf-8, utf-16 or windows-1252";
  throw new ToolError("invalid_input", `No encoding is named "${charset}"`, remedy);
}

/** Whether a name is a known encoding. Files and servers sometimes declare invalid ones. */
export function isCharset(name: string | undefined): boolean {
  return name !== undefined && normalizeEncoding(name) !== null;
}

/** The encoding that `decodeText` would use, for a file that is read in parts. Binary data counts as UTF-8. */
export function encodingOf(bytes: Uint8Array): string {
  const includeEncodings = bytes.length < SHORT_TEXT_BYTES ? SHORT_TEXT_ENCODINGS : ALL_ENCODINGS;
  // By default only the start is looked at, and the first letter outside ASCII may come after it.
  const options = { includeEncodings, compatNames: false, maxBytes: bytes.length || 1 };
  return DETECTED[chardet.detect(bytes, options).encoding ?? "utf-8"];
}
