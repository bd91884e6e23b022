import * as docx from "docx";
import type { Picture, Run } from "../../model.ts";
import { safeLink } from "../../links.ts";
import { RIGHT_TO_LEFT } from "../../direction.ts";
import { type Image, type Images, PIXELS_PER_POINT } from "../images.ts";
import { placeholderOf } from "../labels.ts";

/** The part of the page that text may take, in points. */
export interface Room {
  left: number;
  width: number;
  height: number;
}

/** What runs refer to, and where they are set. */
export interface RunContext {
  room: Room;
  images: Images;
  /** Word's number for each footnote's id. */
  footnotes: Map<string, number>;
  /** In half points, where it differs from the paragraph's style. */
  size?: number;
}

/** Word's units in a point. */
export const TWIPS = 20;

/** A colour whose red, green and blue add up to more than this cannot be read on white. */
const PALEST = 600;

/** Runs as the content of one of Word's paragraphs. */
export function runsOf(runs: Run[], context: RunContext): docx.ParagraphChild[] {
  return runs.flatMap((run): docx.ParagraphChild[] => {
    const footnote = run.footnote && context.footnotes.get(run.footnote);
    if (footnote) return [new docx.FootnoteReferenceRun(footnote)];
    const address = safeLink(run.link);
    const children = run.picture ? [pictureRun(run.picture, context)] : textRuns(run, context.size);
    if (!address) return children;
    if (address.startsWith("#")) return [new docx.InternalHyperlink({ anchor: address.slice(1), children })];
    return [new docx.ExternalHyperlink({ link: address, children })];
  });
}

/** An image, made smaller if the page has no room for it. */
export function imageRun(image: Image, description: string, room: Room): docx.ImageRun {
  const { type, data, width, height } = image;
  const scale = PIXELS_PER_POINT * Math.min(room.width / width, 0.95 * room.height / height, 1);
  const transformation = { width: scale * width, height: scale * height };
  return new docx.ImageRun({ type, data, transformation, altText: { name: "Figure", description } });
}

function pictureRun(picture: Picture, { images, room }: RunContext): docx.ParagraphChild {
  const image = images.get(picture);
  return image ? imageRun(image, picture.alt ?? "", room) : new docx.TextRun(placeholderOf(picture));
}

function textRuns(run: Run, size?: number): docx.TextRun[] {
  const color = run.style?.color?.slice(1);
  // Pale text had a dark background, which is not exported.
  const isPale = color && Uint8Array.fromHex(color).reduce((sum, part) => sum + part) > PALEST;
  return run.text.split("\n").map((text, line) =>
    new docx.TextRun({
      text,
      size,
      break: line && 1,
      bold: run.bold || undefined,
      italics: run.italic || undefined,
      strike: run.struck || undefined,
      underline: run.inserted ? {} : undefined,
      superScript: run.script === "super" || undefined,
      subScript: run.script === "sub" || undefined,
      font: run.code ? "Courier New" : undefined,
      color: isPale ? undefined : color,
      style: safeLink(run.link) && "Hyperlink",
      rightToLeft: RIGHT_TO_LEFT.test(text) || undefined,
    })
  );
}
