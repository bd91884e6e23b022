import { Buffer } from "node:buffer";
import { isAbsolute, join } from "node:path";
import { unescape } from "node:querystring";
import { ToolError } from "#base/errors.ts";
import type { PdfContext } from "../../settings.ts";

/** Reads what a page's `src` or `href` names: data in the address, or a file that would pass as a path argument. */
export function readLinked(
  address: string,
  { folder, maxBytes }: { folder?: string; maxBytes: number },
  context: PdfContext,
): Promise<Uint8Array> {
  if (/^data:/i.test(address)) {
    const comma = address.indexOf(",");
    const encoding = /;base64$/i.test(address.slice(0, comma)) ? "base64" : "utf8";
    return Promise.resolve(Buffer.from(unescape(address.slice(comma + 1)), encoding));
  }
  if (/^file:/i.test(address)) return context.readLinked(address, { maxBytes });
  if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(address)) {
    throw new ToolError("denied", "Nothing is fetched from the network", "Download it, and refer to the file");
  }
  const path = unescape(address.replace(/[?#][^]*/, "")).replaceAll("\\", "/");
  return context.readLinked(folder && !isAbsolute(path) ? join(folder, path) : path, { maxBytes });
}
