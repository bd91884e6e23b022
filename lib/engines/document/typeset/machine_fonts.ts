import { basename, join } from "node:path";
import type { Font } from "mupdf";
import type { Mupdf } from "#engines/mupdf.ts";
import type { TextStyle } from "./boxes.ts";
import { Face } from "./faces.ts";

const FONT_FILE = /\.(ttf|otf|ttc)$/i;
// These hold coloured bitmaps, or a box for every character, and no outlines to embed.
const UNUSABLE = /color.?emoji|lastresort/i;
// Best first: the closest to Helvetica, then plain faces, then whatever is left.
const PREFERRED = [
  /^(liberationsans|arimo|arial)$/,
  /^notosans$/,
  /^notosans(arabic|hebrew)$/,
  /^dejavusans$/,
  /^(?!.*(bold|italic|oblique|light|thin|black|condensed|narrow|mono)).*sans/,
  /^(?!.*(bold|italic|oblique))/,
  /^/,
];
const BLOCK = 256;

/** The machine's fonts, searched only for characters that the built-in ones lack. */
export class MachineFonts {
  /** Paths by plain name, best first. */
  #files: Map<string, string>;
  #faces = new Map<string, Face | undefined>();
  /** For each block of characters, the fonts not yet opened and the first font seen to hold each character. */
  #blocks = new Map<number, { left: string[]; owners: Map<number, string> }>();

  constructor(private mupdf: Mupdf, folders: string[]) {
    const rank = (name: string): number => PREFERRED.findIndex((pattern) => pattern.test(name));
    const named = folders.flatMap(fontFiles).map((path) => [plainName(path), path] as const);
    this.#files = new Map(named.sort(([a], [b]) => rank(a) - rank(b) || a.localeCompare(b)));
  }

  /** The faces that hold a character, nearest to the style first; none if no font does. */
  facesFor(character: string, { family, bold, italic }: TextStyle): Face[] {
    const owner = this.#ownerOf(character.codePointAt(0)!);
    if (!owner) return [];
    const kin = family === "sans" ? [owner] : [owner.replace("sans", family), owner.replace("sans", "sansmono"), owner];
    const endings = bold
      ? italic ? ["bolditalic", "boldoblique", "bold"] : ["bold"]
      : italic
      ? ["italic", "oblique"]
      : [];
    return kin.filter((name) => family === "mono" || !name.endsWith("sansmono") || name === owner)
      .flatMap((name) => [...endings, ""].flatMap((ending) => this.#face(name + ending) ?? []))
      .filter((face) => face.covers(character));
  }

  // Opening fonts is slow, so each is checked for a whole Unicode block. The next character is probably in it too.
  #ownerOf(code: number): string | undefined {
    const start = code - code % BLOCK;
    const block = this.#blocks.get(start) ?? { left: [...this.#files.keys()].reverse(), owners: new Map() };
    this.#blocks.set(start, block);
    while (!block.owners.has(code) && block.left.length > 0) {
      const name = block.left.pop()!;
      const font = this.#open(name);
      for (let other = start; font && other < start + BLOCK; other++) {
        if (!block.owners.has(other) && font.encodeCharacter(other) !== 0) block.owners.set(other, name);
      }
      font?.destroy();
    }
    return block.owners.get(code);
  }

  #face(name: string): Face | undefined {
    if (!this.#faces.has(name)) {
      const font = this.#open(name);
      const traits = { bold: name.includes("bold"), italic: /italic|oblique/.test(name), shapes: true };
      this.#faces.set(name, font && new Face(font, traits));
    }
    return this.#faces.get(name);
  }

  #open(name: string): Font | undefined {
    const path = this.#files.get(name);
    if (!path) return undefined;
    let data;
    try {
      data = new this.mupdf.Buffer(Deno.readFileSync(path));
      return new this.mupdf.Font(basename(path).replace(FONT_FILE, "").replace(/[^\w-]/g, ""), data);
    } catch {
      // A broken font, or a link that leads out of the font folders, is skipped.
      return undefined;
    } finally {
      data?.destroy();
    }
  }
}

/** "NotoSans-Regular.ttf" is "notosans", and its bold is "notosansbold". */
function plainName(path: string): string {
  return basename(path).replace(FONT_FILE, "").toLowerCase().replace(/regular|[^\p{L}\d]/gu, "");
}

function fontFiles(folder: string): string[] {
  try {
    return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
      if (isDirectory) return fontFiles(join(folder, name));
      return FONT_FILE.test(name) && !UNUSABLE.test(name) ? [join(folder, name)] : [];
    });
  } catch {
    return [];
  }
}
