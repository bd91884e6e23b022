import type { Block, Footnote, HeaderOrFooter } from "../../model.ts";
import { HiddenPassages } from "../parsing/hidden.ts";
import { Quotes } from "../parsing/quotes.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { Characters } from "./characters.ts";
import { Lists } from "./lists.ts";
import { findGroups, type Group, groupsIn, isControl, parseRtf, valueIn } from "./syntax.ts";

/** The tables at the top of an RTF file, and what is gathered from all its stretches of text. */
export class RtfFile {
  readonly name: string;
  readonly root: Group;
  readonly characters: Characters;
  readonly lists: Lists;
  /** By their number. The automatic colour is undefined. */
  readonly colors: (string | undefined)[] = [];
  /** In lower case, by their number. */
  readonly styleNames: Map<number, string>;
  /** The colour of the page, unless a drawing or a colour may lie behind the text. */
  readonly paper?: string;
  readonly notes: Footnote[] = [];
  readonly running: HeaderOrFooter[] = [];
  readonly hidden = new HiddenPassages();
  readonly quotes = new Quotes();
  readonly warnings = new Set<string>();

  constructor(source: Source, readonly options: ReadOptions) {
    const root = this.root = parseRtf(source);
    this.name = source.name;
    this.characters = new Characters(root);
    this.lists = new Lists(root, this.characters);
    this.#readColors();
    this.styleNames = new Map(
      groupsIn(groupsIn(root, "stylesheet")[0]).filter(({ isOptional }) => !isOptional).map((style) => [
        valueIn(style, "s") ?? 0,
        this.characters.plainText(style).replace(/[,;][^]*/, "").trim().toLowerCase(),
      ]),
    );
    const isBehind = findGroups(root, "shpinst").some((shape) =>
      valueIn(shape, "shpfblwtxt") || this.propertyOf(shape, "fBehindDocument") === "1"
    );
    this.paper = isBehind || groupsIn(root, "background").length > 0 ? undefined : "#ffffff";
  }

  /** A named property of a shape or a picture. */
  propertyOf(owner: Group | undefined, name: string): string | undefined {
    return this.characters.plainText(this.valueOf(owner, name)).trim() || undefined;
  }

  /** The group that holds the value of such a property. */
  valueOf(owner: Group | undefined, name: string): Group | undefined {
    const property = groupsIn(owner, "sp").find((one) => groupsIn(one, "sn")[0]?.items.includes(name));
    return groupsIn(property, "sv")[0];
  }

  /** Adds a footnote, and returns its number. */
  addNote(blocks: Block[]): string {
    const id = String(this.notes.length + 1);
    this.notes.push({ kind: "footnote", id, blocks });
    return id;
  }

  #readColors(): void {
    let parts: Record<string, number> = {};
    for (const item of groupsIn(this.root, "colortbl")[0]?.items ?? []) {
      if (isControl(item)) parts[item.word] = item.value ?? 0;
      for (const _ of typeof item === "string" ? item.matchAll(/;/g) : []) {
        const digits = [parts.red, parts.green, parts.blue].map((part) => (part & 0xff).toString(16).padStart(2, "0"));
        this.colors.push("red" in parts ? `#${digits.join("")}` : undefined);
        parts = {};
      }
    }
  }
}
