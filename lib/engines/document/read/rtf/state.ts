// The formatting that control words set. It lasts to the end of the group that sets it.
import type { Run } from "../../model.ts";
import type { Align, RunStyle } from "../../style.ts";
import type { Encoding } from "./characters.ts";
import type { Control } from "./syntax.ts";

export interface State extends Encoding {
  look:
    & Pick<Run, "bold" | "italic" | "struck" | "inserted" | "script">
    & Pick<RunStyle, "size" | "color" | "highlight" | "underline">
    & {
      isHidden?: boolean;
      isDeleted?: boolean;
      isCapitals?: boolean;
    };
  paragraph: {
    style?: number;
    outline?: number;
    list?: number;
    listDepth?: number;
    /** 0 outside any table. */
    tableDepth?: number;
    align?: Align;
    background?: string;
    breakBefore?: boolean;
  };
  /** Set by the field that the text is the result of. */
  link?: string;
}

const SWITCHES = new Map<string, keyof State["look"]>([
  ["b", "bold"],
  ["i", "italic"],
  ["ul", "underline"],
  ["strike", "struck"],
  ["striked", "struck"],
  ["caps", "isCapitals"],
  ["v", "isHidden"],
  ["deleted", "isDeleted"],
  ["mvf", "isDeleted"],
  ["revised", "inserted"],
  ["mvt", "inserted"],
]);
const ALIGNS = new Map<string, Align>([["ql", "left"], ["qc", "center"], ["qr", "right"], ["qj", "justify"]]);

/** The state in which a group starts, which it may change without changing the one around it. */
export function innerState(outer: State): State {
  return { ...outer, look: { ...outer.look }, paragraph: { ...outer.paragraph } };
}

/** Applies a control word, if it is one that formats characters or paragraphs. */
export function applyFormat(state: State, { word, value = 1 }: Control, colors: (string | undefined)[]): void {
  const { look, paragraph } = state;
  if (SWITCHES.has(word)) Object.assign(look, { [SWITCHES.get(word)!]: value !== 0 || undefined });
  else if (ALIGNS.has(word)) paragraph.align = ALIGNS.get(word);
  else if (word === "plain") Object.assign(state, { look: {}, font: undefined });
  else if (word === "pard") state.paragraph = {};
  else if (word === "super" || word === "sub") look.script = value ? word : undefined;
  else if (word === "nosupersub") look.script = undefined;
  else if (word === "ulnone") look.underline = undefined;
  else if (word === "fs") look.size = value > 0 ? value / 2 : undefined;
  else if (word === "cf") look.color = colors[value];
  else if (word === "highlight" || word === "chcbpat" || word === "cb") {
    look.highlight = value ? colors[value] : undefined;
  } else if (word === "s") paragraph.style = value;
  else if (word === "outlinelevel") paragraph.outline = value;
  else if (word === "ls") paragraph.list = value;
  else if (word === "ilvl") paragraph.listDepth = Math.min(Math.max(value, 0), 8);
  else if (word === "intbl") paragraph.tableDepth ||= 1;
  else if (word === "itap") paragraph.tableDepth = Math.max(value, 0);
  else if (word === "cbpat") paragraph.background = colors[value];
  else if (word === "pagebb") paragraph.breakBefore = value !== 0;
}
