// What streams hold besides what they draw: comments, stand-in texts, scripts, and the names inside fonts and profiles.
import { Buffer } from "node:buffer";
import type { PDFDocument, PDFObject } from "mupdf";
import { binaryBytes, entriesOf, oneOrMany, pageObjects, sourcesOf, streamText } from "#engines/pdf/objects.ts";
import { filtersOf } from "../compress/streams.ts";
import { Phrases } from "./phrases.ts";
import { pictureFile } from "./picture_metadata.ts";
import { spellingsOf } from "./spellings.ts";
import type { Targets } from "./targets.ts";
import type { Match } from "./terms.ts";

/** `drawing` holds instructions, `machinery` is a font, a picture, a profile or the like, and `other` may be anything. */
type StreamKind = "drawing" | "machinery" | "searched elsewhere" | "other";

const STRING = String.raw`\((?:\\[^]|[^\\()]|\((?:\\[^]|[^\\()])*\))*\)|<[\da-fA-F\s]*>`;
/** An inline picture, a string after the name that it is the value of, any other string, or a comment. */
const TOKEN = new RegExp(String.raw`\bID\s[^]*?\sEI(?=\s|$)|(/[\w.#:-]+\s*)?(?<!<)(${STRING})|%[^\r\n]*`, "g");
const MACHINERY_KEYS = /^(FontFile\d?|ToUnicode|Encoding|CIDToGIDMap|CIDSet|UseCMap|JBIG2Globals|DestOutputProfile)$/;
const MACHINERY_SIGNS = /\/(Width|FunctionType|ShadingType|N|HalftoneType|CMapName)\b/;
/** A larger stream of unknown purpose is sound, video or a model, and is treated as machinery. */
const MOST_TEXT_BYTES = 4 * 1024 * 1024;
const PICTURE_FORMAT = /^(DCT|JPX|CCITT|JBIG2)/;

/** Every stream that is in use, with what it is for. */
export function streamsOf(document: PDFDocument): { stream: PDFObject; kind: StreamKind }[] {
  const sources = sourcesOf(document);
  const kinds = new Map<number, StreamKind>();
  const mark = (streams: PDFObject[], kind: StreamKind): void =>
    streams.forEach((one) => kinds.set(one.asIndirect(), kind));
  const visit = (holder: PDFObject): void => {
    if (holder.get(0).asName() === "Indexed") mark([holder.get(3)], "machinery");
    holder.forEach((value, key) => {
      if (key === "CharProcs") mark(entriesOf(value).map(([, glyph]) => glyph), "drawing");
      else if (key === "EF") mark(entriesOf(value).map(([, file]) => file), "searched elsewhere");
      else if (key === "Metadata") mark([value], "searched elsewhere");
      else if (MACHINERY_KEYS.test(String(key))) mark([value], "machinery");
      else if (!value.isIndirect()) visit(value);
    });
  };
  const mayLead =
    /\/(Indexed|CharProcs|EF|Metadata|Font|FontFile\d?|CMapName|JBIG2Globals|DestOutputProfile|ToUnicode|CID\w+)\b/;
  for (const { object, text } of sources) if (mayLead.test(text)) visit(object);
  for (const page of pageObjects(document)) mark(oneOrMany(page.get("Contents")), "drawing");
  const bySigns = (text: string): StreamKind =>
    /\/(BBox|Subtype\/Form)\b/.test(text) && !/\/ShadingType\b/.test(text)
      ? "drawing"
      : MACHINERY_SIGNS.test(text)
      ? "machinery"
      : "other";
  return sources.filter(({ isStream }) => isStream)
    .map(({ object, number, text }) => ({ stream: object, kind: kinds.get(number) ?? bySigns(text) }));
}

/** Takes the targets out of what streams hold but do not draw, and returns the matches. */
export function cleanStreams(document: PDFDocument, targets: Targets): Match[] {
  const found: Match[] = [];
  const holds = (texts: string[]): boolean => {
    const matches = targets.findInAny(texts);
    for (const match of matches) found.push(match);
    return matches.length > 0;
  };
  const phrases = new Phrases(targets);
  phrases.renameIn(document);
  for (const { stream, kind } of streamsOf(document)) {
    if (kind === "searched elsewhere" || isPictureFile(stream) || kind === "machinery" && phrases.isEmpty) continue;
    const content = streamText(stream);
    let cleaned;
    if (kind === "drawing") cleaned = phrases.renamedInContent(withoutRemarks(document, content, holds));
    else if (kind === "other" && content.length <= MOST_TEXT_BYTES && holds(textsIn(content))) cleaned = "";
    else cleaned = phrases.overwritten(content);
    if (cleaned !== content) stream.writeStream(binaryBytes(cleaned));
  }
  return found;
}

/** The targets in bytes of an unknown kind. */
export function targetsInBytes(bytes: Uint8Array, targets: Targets): Match[] {
  const binary = Buffer.from(bytes).toString("latin1");
  // A short term is in a thumbnail's bytes by chance.
  return targets.findInAny(textsIn((binary.match(/(?:[ -~\xa0-\xff]\0?){8,}/g) ?? []).join(" | ")));
}

/** What bytes of an unknown kind, one to a character, may say. Dropping zeros reads Latin text in UTF-16. */
function textsIn(binary: string): string[] {
  const narrow = binary.replaceAll("\0", "");
  return [...new Set([new TextDecoder().decode(binaryBytes(narrow)), narrow])].flatMap(spellingsOf);
}

/** A stream's bytes, one to a character. A picture in a format of its own is not decoded. */
export function contentsOf(stream: PDFObject): string {
  return isPictureFile(stream) ? Buffer.from(pictureFile(stream)).toString("latin1") : streamText(stream);
}

/** Drops the comments and the stand-in texts that hold a target, and the stand-ins of glyphs that are gone. */
function withoutRemarks(document: PDFDocument, content: string, holds: (texts: string[]) => boolean): string {
  if (!/%|BDC|DP/.test(content)) return content;
  return content.replace(TOKEN, (whole, key: string | undefined, string: string | undefined, at: number) => {
    if (whole.startsWith("%")) return holds(textsIn(whole)) ? "" : whole;
    if (!key || !string) return whole;
    const after = content.slice(at + whole.length, at + whole.length + 400);
    const isEmpty = key.startsWith("/ActualText") && /^[^()]*?BDC((?![()<]|Do\b)[^])*?EMC/.test(after);
    const isLanguage = key.trim() === "/Lang";
    return isEmpty || !isLanguage && holds([document.newByteString(binaryBytes(unescaped(string))).asString()])
      ? ""
      : whole;
  });
}

function isPictureFile(stream: PDFObject): boolean {
  return PICTURE_FORMAT.test(filtersOf(stream).at(-1) ?? "");
}

function unescaped(string: string): string {
  const inner = string.slice(1, -1);
  if (string.startsWith("<")) {
    return inner.replace(/\s/g, "").replace(/../g, (byte) => String.fromCharCode(parseInt(byte, 16)));
  }
  return inner.replace(
    /\\(?:([0-7]{1,3})|([nrt])|\r?\n|([^]))/g,
    (_, octal, space, other = "") => octal ? String.fromCharCode(parseInt(octal, 8)) : space ? " " : other,
  );
}
