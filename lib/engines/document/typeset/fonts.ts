import type { Mupdf } from "#engines/mupdf.ts";
import type { Family } from "../style.ts";
import type { TextStyle } from "./boxes.ts";
import { Face } from "./faces.ts";
import { MachineFonts } from "./machine_fonts.ts";
import { type Cluster, shape } from "./shaping.ts";

/** Text that one font can draw. Its width is that at size 1. */
export interface FontRun {
  text: string;
  face: Face;
  width: number;
  clusters?: Cluster[];
}

// Regular, bold, italic and both. They hold Latin, Greek and Cyrillic.
const BUILT_IN: Record<Family, string[]> = {
  sans: ["Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"],
  serif: ["Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"],
  mono: ["Courier", "Courier-Bold", "Courier-Oblique", "Courier-BoldOblique"],
};
const CJK_FONT = "zh-Hans";
const CJK = /[\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef]/;
// A word stays in one font if a font has all its letters, because they must join and match each other.
const WORD_OR_CHARACTER = new RegExp(`(?:(?!${CJK.source})[\\p{L}\\p{M}\\u200c\\u200d])+|[^]`, "gu");
const NEEDS_SHAPING = /\p{M}|(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Common}])\p{L}/u;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cc}]/gu;
const STAND_INS: [RegExp, string][] = [[/\p{Zs}/u, " "], [/[\u2010\u2011]/, "-"]];
const NO_GLYPH = "□";

// Fonts outlive a call, since finding them takes longer than most documents do.
const builtIn = new Map<string, Face>();
let machine: MachineFonts | undefined;

/** Chooses the font of each character in one document, and notes those that have none. */
export class Fonts {
  readonly missing = new Set<string>();
  #shaped = new Map<Face, Map<string, FontRun>>();

  constructor(private mupdf: Mupdf, private folders: string[]) {}

  /** Cuts text where the font must change. */
  runs(text: string, style: TextStyle): FontRun[] {
    const variant = Number(style.bold ?? false) + 2 * Number(style.italic ?? false);
    const usual = this.#builtIn(BUILT_IN[style.family][variant]);
    const visible = text.replace(INVISIBLE, "");
    if (usual.covers(visible)) return [this.#run(visible, usual)];
    return text.match(WORD_OR_CHARACTER)!.flatMap((word) => {
      const letters = word.replace(INVISIBLE, "");
      if (usual.covers(letters)) return this.#run(letters, usual);
      const standIn = STAND_INS.find(([pattern]) => pattern.test(letters));
      return standIn ? this.#run(standIn[1], usual) : this.#fallBack(word, style, usual);
    });
  }

  #fallBack(word: string, style: TextStyle, usual: Face): FontRun[] {
    const letters = word.replace(INVISIBLE, "");
    const lacking = [...new Set(letters)].filter((letter) => !usual.covers(letter));
    const faces = lacking.flatMap((letter) => this.#facesFor(letter, style));
    const whole = faces.find((face) => face.covers(letters));
    if (whole) return [this.#run(word, whole)];
    const parts: { text: string; face: Face }[] = [];
    for (const letter of letters) {
      const last = parts.at(-1);
      const face = [usual, last?.face, ...faces].find((face) => face?.covers(letter));
      if (!face) this.missing.add(letter);
      if (face && face === last?.face) last.text += letter;
      else parts.push(face ? { text: letter, face } : { text: NO_GLYPH, face: this.#builtIn(CJK_FONT) });
    }
    return parts.map(({ text, face }) => this.#run(text, face));
  }

  #facesFor(letter: string, style: TextStyle): Face[] {
    const own = [CJK_FONT, "ZapfDingbats", "Symbol"].map((name) => this.#builtIn(name))
      .filter((face) => face.covers(letter));
    // A font's glyph for a private-use code is arbitrary, and is probably not the character that was meant.
    if (/[\p{Co}\p{Cn}]/u.test(letter)) return [];
    if (own.length > 0 && CJK.test(letter)) return own;
    return [...(machine ??= new MachineFonts(this.mupdf, this.folders)).facesFor(letter, style), ...own];
  }

  #run(text: string, face: Face): FontRun {
    if (!face.traits.shapes || !NEEDS_SHAPING.test(text)) {
      const visible = face.traits.shapes ? text.replace(INVISIBLE, "") : text.replace(/[\u200c\u200d]/g, "");
      return { text: visible, face, width: face.measure(visible) };
    }
    const known = this.#shaped.get(face) ?? new Map<string, FontRun>();
    this.#shaped.set(face, known);
    if (!known.has(text)) known.set(text, { text, face, ...shape(text, face.font, this.mupdf) });
    return known.get(text)!;
  }

  #builtIn(name: string): Face {
    if (!builtIn.has(name)) {
      const traits = { bold: name.includes("Bold"), italic: /Italic|Oblique/.test(name) };
      builtIn.set(name, new Face(new this.mupdf.Font(name), traits));
    }
    return builtIn.get(name)!;
  }
}
