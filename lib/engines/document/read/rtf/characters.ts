// Turns RTF's bytes and escapes into characters.
import { Buffer } from "node:buffer";
import { decodeText } from "#base/text.ts";
import { symbolOf } from "../docx/symbols.ts";
import { charsetOfCodePage } from "../parsing/code_pages.ts";
import { type Control, type Group, groupsIn, isControl, isGroup, valueIn } from "./syntax.ts";

const CHARACTERS = new Map(Object.entries({
  "line": "\n",
  "tab": "\t",
  "emdash": "—",
  "endash": "–",
  "emspace": " ",
  "enspace": " ",
  "qmspace": " ",
  "bullet": "•",
  "lquote": "‘",
  "rquote": "’",
  "ldblquote": "“",
  "rdblquote": "”",
  "zwj": "\u200d",
  "zwnj": "\u200c",
  "~": "\u00a0",
  "_": "-",
}));
/** The code page of each `\fcharset`. */
const CODE_PAGES: Record<number, number> = {
  0: 1252,
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};
const SYMBOL_FONT = /^(symbol|\w+dings( \d)?)$/i;

/** What decides how text is decoded. It lasts to the end of a group. */
export interface Encoding {
  font?: number;
  /** How many fallback characters follow a `\u`, for programs that do not support it. */
  standIns?: number;
}

/** Decodes the text of one file. */
export class Characters {
  #fonts = new Map<number | undefined, { name: string; charset?: string }>();
  #charset: string;
  #defaultFont?: number;
  #toSkip = 0;

  constructor(root: Group) {
    this.#charset = charsetOfCodePage(valueIn(root, "ansicpg")) ?? (valueIn(root, "mac") ? "macintosh" : "cp1252");
    this.#defaultFont = valueIn(root, "deff");
    const [table] = groupsIn(root, "fonttbl");
    let font: { name: string; charset?: string } = { name: "" };
    // Each font may have a group of its own, or none.
    for (const item of table?.items.flatMap((item) => isGroup(item) ? item.items : item) ?? []) {
      if (typeof item === "string") font.name += item.replace(";", "").trim();
      else if (!isControl(item)) continue;
      else if (item.word === "f") this.#fonts.set(item.value, font = { name: "" });
      else if (item.word === "fcharset") font.charset = charsetOfCodePage(CODE_PAGES[item.value ?? 0]);
      else if (item.word === "cpg") font.charset = charsetOfCodePage(item.value);
    }
  }

  fontName({ font = this.#defaultFont }: Encoding): string {
    return this.#fonts.get(font)?.name ?? "";
  }

  /** The text of an item, or undefined for a control word that is not text. It also applies changes of encoding. */
  textOf(item: string | Control, encoding: Encoding): string | undefined {
    const skipped = this.#toSkip;
    this.#toSkip = 0;
    if (typeof item === "string") return this.#decode(item.slice(skipped), encoding);
    const { word, value = 0 } = item;
    if (word === "f") encoding.font = value;
    else if (word === "uc") encoding.standIns = value;
    else if (word === "u") {
      this.#toSkip = encoding.standIns ?? 1;
      const code = value & 0xffff;
      return code >> 8 === 0xf0 ? symbolOf(code, this.fontName(encoding)) : String.fromCharCode(code);
    }
    return CHARACTERS.get(word);
  }

  /** Fallback characters end with their group. */
  endGroup(): void {
    this.#toSkip = 0;
  }

  /** The text of a group and of those inside it, apart from the optional ones. */
  plainText(group: Group | undefined, outer: Encoding = {}): string {
    const encoding = { ...outer };
    const parts = group?.items.map((item) => {
      if (isGroup(item)) return item.isOptional ? "" : this.plainText(item, encoding);
      return isControl(item) && item.word === "par" ? "\n" : this.textOf(item, encoding);
    });
    this.endGroup();
    return parts?.join("") ?? "";
  }

  #decode(bytes: string, encoding: Encoding): string {
    const { name = "", charset = this.#charset } = this.#fonts.get(encoding.font ?? this.#defaultFont) ?? {};
    if (SYMBOL_FONT.test(name)) return bytes.replace(/\S/g, (byte) => symbolOf(byte.charCodeAt(0), name));
    return /[\x80-\xff]/.test(bytes) ? decodeText(Buffer.from(bytes, "latin1"), charset) : bytes;
  }
}
