import { isCharset } from "#base/text.ts";

/** The code pages whose encodings are not named "windows-" and their number. */
const CHARSETS: Record<number, string> = {
  866: "ibm866",
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  10000: "macintosh",
  10007: "x-mac-cyrillic",
  20866: "koi8-r",
  21866: "koi8-u",
  50220: "iso-2022-jp",
  51932: "euc-jp",
  51949: "euc-kr",
  54936: "gb18030",
  65001: "utf-8",
};
/** ISO 8859-1 is code page 28591, and so on. */
const ISO_8859_PAGES = 28590;

/** The name of the encoding that a Windows code page stands for, if it can be decoded. */
export function charsetOfCodePage(page = 0): string | undefined {
  return [CHARSETS[page], `windows-${page}`, `iso-8859-${page - ISO_8859_PAGES}`].find(isCharset);
}
