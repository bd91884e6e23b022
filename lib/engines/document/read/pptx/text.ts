import type { Element } from "domhandler";
import { partition } from "#base/lists.ts";
import { clamp } from "#base/statistics.ts";
import type { HiddenText, ListItem, Paragraph, Run } from "../../model.ts";
import { numeral } from "../../numerals.ts";
import { type Align, type BlockStyle, LINK_COLOR, type Size } from "../../style.ts";
import { runsText } from "../../text.ts";
import { equationOf } from "../office/equations.ts";
import { EMU, isTrue, numberIn, type Part } from "../office/package.ts";
import type { Theme } from "../office/theme.ts";
import { childOf, childrenOf, textOf } from "../parsing/markup.ts";
import { type RunLook, SMALLEST_READABLE_SIZE } from "../parsing/text.ts";

/** The slide that is being read. `part` is the slide itself, or the layout or master whose shapes it shows. */
export interface Slide {
  part: Part;
  layout?: Part;
  master?: Part;
  theme: Theme;
  number: number;
  size: Size;
  hidden: HiddenText[];
}

/** What text inherits: the list styles above it, nearest first, and what its shape or table sets. */
export interface Inherited {
  lists: (Element | undefined)[];
  color?: string;
  bold?: boolean;
  /** The scale at which its text is drawn. */
  scale: number;
}

export type TextBlock = Paragraph | ListItem;

/** A paragraph's properties, from its own to those of the last list style. */
type Chain = (Element | undefined)[];

const ALIGNS: Record<string, Align> = { ctr: "center", r: "right", just: "justify" };
const SINGLE = 1.2;

/** The paragraphs of a text body, with their bullets and numbers. Empty ones are kept only for print. */
export function paragraphsOf(body: Element | undefined, inherited: Inherited, slide: Slide): TextBlock[] {
  let counts: number[] = [];
  return childrenOf(body, "p").flatMap((element, index): TextBlock[] => {
    const own = childOf(element, "pPr");
    const depth = clamp(Math.floor(numberIn(own, "lvl") ?? 0), 0, 8);
    const lists = [childOf(body, "lstStyle"), ...inherited.lists];
    const chain = [own, ...lists.map((list) => childOf(list, `lvl${depth + 1}pPr`))];
    const defaults = chain.map((link) => childOf(link, "defRPr"));
    const lookOf = (properties?: Element): RunLook => runLook([properties, ...defaults], inherited, slide);
    const pieces = childrenOf(element).filter(({ name }) => /^(r|fld|br|m)$/.test(name));
    const all = pieces.map((piece) => ({ ...lookOf(childOf(piece, "rPr")), ...contentOf(piece, slide) }));
    const runs = slide.part.file.options.forPrint ? all : readable(all, slide);
    const isEmpty = !runs.some(({ text }) => text.trim());
    if (isEmpty && !slide.part.file.options.forPrint) return [];
    const look = lookOf(pieces.length > 0 ? childOf(pieces[0], "rPr") : childOf(element, "endParaRPr"));
    const bullet = isEmpty ? undefined : childIn(chain, /^bu(None|Char|AutoNum|Blip)$/);
    const ordered = bullet?.name === "buAutoNum";
    if (!isEmpty) counts = counts.slice(0, depth + Number(ordered));
    if (ordered) counts[depth] = (counts[depth] ?? (numberIn(bullet, "startAt") ?? 1) - 1) + 1;
    const marker = markerOf(bullet, counts[depth]);
    const style = paragraphStyle(chain, { look, scale: inherited.scale, isFirst: index === 0, hasMarker: !!marker });
    if (marker) return [{ kind: "list_item", marker, ordered, depth, runs, style }];
    return [{ kind: "paragraph", runs: isEmpty ? [{ ...look, text: " " }] : runs, style }];
  });
}

/** The runs that are large enough to read. The others are counted as hidden. */
function readable(runs: (Run & RunLook)[], { hidden }: Slide): Run[] {
  const [tiny, rest] = partition(runs, ({ text, style }) => text.trim() && style.size < SMALLEST_READABLE_SIZE);
  if (tiny.length > 0) hidden.push({ reason: "too small to read", text: runsText(tiny) });
  return rest;
}

function contentOf(piece: Element, slide: Slide): Pick<Run, "text" | "latex"> {
  if (piece.name === "m") return equationOf(childrenOf(piece)[0]);
  if (piece.name === "br") return { text: "\n" };
  return { text: piece.attribs.type === "slidenum" ? String(slide.number) : textOf(childOf(piece, "t")) };
}

function attributeIn(chain: Chain, name: string): string | undefined {
  return chain.map((link) => link?.attribs[name]).find(Boolean);
}

function childIn(chain: Chain, name: RegExp): Element | undefined {
  return chain.flatMap((link) => childrenOf(link)).find((one) => name.test(one.name));
}

function paragraphStyle(
  chain: Chain,
  { look, scale, isFirst, hasMarker }: { look: RunLook; scale: number; isFirst: boolean; hasMarker: boolean },
): BlockStyle {
  const { size } = look.style;
  const spacing = (name: RegExp): number | undefined => {
    const [points, share] = ["spcPts", "spcPct"].map((unit) => numberIn(childOf(childIn(chain, name), unit)));
    return share === undefined ? points && points / 100 * scale : share / 100_000 * SINGLE * size;
  };
  const gap = (name: RegExp): number => clamp(spacing(name) ?? 0, 0, 200);
  const [left, indent] = ["marL", "indent"]
    .map((name) => clamp((Number(attributeIn(chain, name)) || 0) / EMU, -720, 720));
  const align = ALIGNS[attributeIn(chain, "algn") ?? ""];
  const hangs = hasMarker && (!align || align === "justify");
  return {
    frame: { margin: [isFirst ? 0 : gap(/^spcBef$/), 0, gap(/^spcAft$/), Math.max(left, hangs ? size : 0)] },
    lineHeight: clamp((spacing(/^lnSpc$/) ?? SINGLE * size) / size, 1, 5),
    align,
    indent: hasMarker ? 0 : Math.max(indent, -left),
    marker: { ...look.style, underline: false, bold: look.bold, italic: look.italic, isInline: !hangs },
  };
}

function markerOf(bullet: Element | undefined, count: number): string | undefined {
  if (!bullet || bullet.name === "buNone") return undefined;
  // Any other character is likely a picture in Wingdings.
  if (bullet.name !== "buAutoNum") return /^[-–—•»·]$/.test(bullet.attribs.char) ? bullet.attribs.char : "•";
  const { type = "" } = bullet.attribs;
  const number = numeral(count, type);
  if (type.endsWith("ParenBoth")) return `(${number})`;
  return type.endsWith("ParenR") ? `${number})` : `${number}.`;
}

function runLook(chain: Chain, inherited: Inherited, { theme, part }: Slide): RunLook {
  const attribute = (name: string): string | undefined => attributeIn(chain, name);
  const colors = chain.map((link) => theme.colorIn(childOf(link, "solidFill")));
  const color = colors[0] ?? inherited.color ?? colors.find(Boolean) ?? theme.named("tx1") ?? "#000000";
  const font = chain.map((link) => childOf(link, "latin")?.attribs.typeface).find(Boolean) ?? "+mn";
  const link = part.link(childOf(chain[0], "hlinkClick"));
  const bold = attribute("b");
  const baseline = Number(attribute("baseline"));
  return {
    bold: bold ? isTrue(bold) : inherited.bold ?? false,
    italic: isTrue(attribute("i")),
    struck: (attribute("strike") ?? "noStrike") !== "noStrike",
    script: baseline ? baseline > 0 ? "super" : "sub" : undefined,
    link,
    style: {
      family: theme.family(font) ?? "sans",
      size: clamp((Number(attribute("sz")) || 1_800) / 100 * inherited.scale, 1, 400),
      color: link ? theme.named("hlink") ?? LINK_COLOR : color,
      underline: Boolean(link) || (attribute("u") ?? "none") !== "none",
    },
  };
}
