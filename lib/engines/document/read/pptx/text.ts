import type { Element } from "domhandler";
import { clamp } from "../../../../../tools/pdf/geometry.ts";
import {
  type Align,
  type Inline,
  LINK_COLOR,
  type Paragraph,
  plainParagraph,
  type TextStyle,
} from "../../typeset/boxes.ts";
import { childOf, childrenOf, textOf } from "../parsing/markup.ts";
import { numeral } from "../../numerals.ts";
import { EMU, isTrue, numberIn, type Part } from "../office/package.ts";
import type { Theme } from "../office/theme.ts";

/** The slide that is being drawn. `part` is the slide itself, or the layout or master whose shapes it shows. */
export interface Slide {
  part: Part;
  layout?: Part;
  master?: Part;
  theme: Theme;
  number: number;
}

/** What text inherits: the list styles above it, nearest first, and what its shape or table sets. */
export interface Inherited {
  lists: (Element | undefined)[];
  color?: string;
  bold?: boolean;
  /** The share of its size that text is set at. */
  scale: number;
}

const ALIGNS: Record<string, Align> = { ctr: "center", r: "right", just: "justify" };
const SINGLE = 1.2;

/** The paragraphs of a text body, with their bullets and numbers. */
export function paragraphsOf(body: Element | undefined, inherited: Inherited, slide: Slide): Paragraph[] {
  let counts: number[] = [];
  return childrenOf(body, "p").map((element, index) => {
    const own = childOf(element, "pPr");
    const depth = clamp(Math.floor(numberIn(own, "lvl") ?? 0), 0, 8);
    const chain = [
      own,
      ...[childOf(body, "lstStyle"), ...inherited.lists].map((list) => childOf(list, `lvl${depth + 1}pPr`)),
    ];
    const attribute = (name: string): string | undefined => chain.map((link) => link?.attribs[name]).find(Boolean);
    const child = (name: RegExp): Element | undefined =>
      chain.flatMap((link) => childrenOf(link)).find((one) => name.test(one.name));
    const defaults = chain.map((link) => childOf(link, "defRPr"));
    const styleOf = (run?: Element): TextStyle => textStyle([run, ...defaults], inherited, slide);
    const inlines = childrenOf(element).filter(({ name }) => /^(r|fld|br)$/.test(name)).map((run): Inline => ({
      text: run.name === "br"
        ? "\n"
        : run.attribs.type === "slidenum"
        ? String(slide.number)
        : textOf(childOf(run, "t")).replaceAll("\t", "    "),
      style: styleOf(childOf(run, "rPr")),
    }));
    const isEmpty = !inlines.some(({ text }) => text.trim());
    const style = inlines[0]?.style ?? styleOf(childOf(element, "endParaRPr"));
    const spacing = (name: RegExp): number | undefined => {
      const [points, share] = ["spcPts", "spcPct"].map((unit) => numberIn(childOf(child(name), unit)));
      return share === undefined ? points && points / 100 * inherited.scale : share / 100_000 * SINGLE * style.size;
    };
    const lineHeight = clamp((spacing(/^lnSpc$/) ?? SINGLE * style.size) / style.size, 1, 5);
    const bullet = isEmpty ? undefined : child(/^bu(None|Char|AutoNum|Blip)$/);
    if (!isEmpty) counts = counts.slice(0, depth + Number(bullet?.name === "buAutoNum"));
    const marker = markerOf(
      bullet,
      () => counts[depth] = (counts[depth] ?? (numberIn(bullet, "startAt") ?? 1) - 1) + 1,
    );
    const [left, indent] = ["marL", "indent"].map((name) => clamp((Number(attribute(name)) || 0) / EMU, -720, 720));
    const align = ALIGNS[attribute("algn") ?? ""];
    const plain = { ...style, underline: false, link: undefined };
    const hangs = marker && (!align || align === "justify");
    if (marker && !hangs) inlines.unshift({ text: `${marker} `, style: plain });
    const gap = (name: RegExp): number => clamp(spacing(name) ?? 0, 0, 200);
    return {
      kind: "paragraph",
      inlines: isEmpty ? [{ text: " ", style }] : inlines,
      lineHeight,
      align,
      indent: marker ? 0 : Math.max(indent, -left),
      frame: {
        margin: [index ? gap(/^spcBef$/) : 0, 0, gap(/^spcAft$/), Math.max(left, hangs ? style.size : 0)],
        marker: hangs ? plainParagraph(marker, plain, { lineHeight }) : undefined,
      },
    };
  });
}

function markerOf(bullet: Element | undefined, count: () => number): string | undefined {
  if (!bullet || bullet.name === "buNone") return undefined;
  // Any other character is likely a picture in Wingdings.
  if (bullet.name !== "buAutoNum") return /^[-–—•»·]$/.test(bullet.attribs.char) ? bullet.attribs.char : "•";
  const { type = "" } = bullet.attribs;
  const number = numeral(count(), type);
  return type.endsWith("ParenBoth") ? `(${number})` : type.endsWith("ParenR") ? `${number})` : `${number}.`;
}

function textStyle(chain: (Element | undefined)[], inherited: Inherited, { theme, part }: Slide): TextStyle {
  const attribute = (name: string): string | undefined => chain.map((link) => link?.attribs[name]).find(Boolean);
  const colors = chain.map((link) => theme.colorIn(childOf(link, "solidFill")));
  const link = part.link(childOf(chain[0], "hlinkClick"));
  const [baseline, bold] = [Number(attribute("baseline")), attribute("b")];
  return {
    family: theme.family(chain.map((link) => childOf(link, "latin")?.attribs.typeface).find(Boolean) ?? "+mn") ??
      "sans",
    size: clamp((Number(attribute("sz")) || 1_800) / 100 * inherited.scale, 1, 400),
    color: link
      ? theme.named("hlink") ?? LINK_COLOR
      : colors[0] ?? inherited.color ?? colors.find(Boolean) ?? theme.named("tx1") ?? "#000000",
    bold: bold ? isTrue(bold) : inherited.bold,
    italic: isTrue(attribute("i")),
    underline: Boolean(link) || (attribute("u") ?? "none") !== "none",
    strike: (attribute("strike") ?? "noStrike") !== "noStrike",
    shift: baseline > 0 ? "super" : baseline < 0 ? "sub" : undefined,
    link,
  };
}
