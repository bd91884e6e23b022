import type { PDFObject } from "mupdf";
import { storedBytes } from "./streams.ts";

/** `content` is text and drawings, and `profiles` are those of colour. */
type Kind = "images" | "fonts" | "attachments" | "profiles" | "metadata" | "content";

/** A file's bytes by what they hold. `structure` is links, tags and the like. */
export type Space = Record<Kind | "structure", number>;

/** Adds up streams by what they hold. */
export function streamSpace(streams: PDFObject[]): Record<Kind, number> {
  const space = { images: 0, fonts: 0, attachments: 0, profiles: 0, metadata: 0, content: 0 };
  for (const stream of streams) space[kindOf(stream)] += storedBytes(stream);
  return space;
}

/** Shares out the size of a file whose streams take this much. */
export function spaceOf(streams: Record<Kind, number>, file: Uint8Array): Space {
  const rest = Object.values(streams).reduce((left, bytes) => left - bytes, file.length);
  return { ...streams, structure: Math.max(rest, 0) };
}

function kindOf(stream: PDFObject): Kind {
  const [type, subtype] = [stream.get("Type").asName(), stream.get("Subtype").asName()];
  if (subtype === "Image") return "images";
  if (type === "EmbeddedFile" || stream.get("Params").isDictionary()) return "attachments";
  if (type === "Metadata") return "metadata";
  if (stream.get("Length1").isNumber() || /^(Type1C|CIDFontType0C|OpenType)$/.test(subtype)) return "fonts";
  return stream.get("N").isNumber() ? "profiles" : "content";
}
