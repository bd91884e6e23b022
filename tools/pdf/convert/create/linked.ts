import { isAbsolute, join } from "node:path";
import { unescape } from "node:querystring";
import { ToolError } from "#base/errors.ts";
import type { PdfContext } from "../../settings.ts";

/** Reads the file that a page's `src` or `href` names, if it would pass as a path argument. */
export function readLinked(
  address: string,
  { folder, maxBytes }: { folder?: string; maxBytes: number },
  context: PdfContext,
): Promise<Uint8Array> {
  if (/^file:/i.test(address)) return context.readLinked(address, { maxBytes });
  if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(address)) {
    throw new ToolError("denied", "Nothing is fetched from the network", "Download it, and refer to the file");
  }
  const path = unescape(address.replace(/[?#][^]*/, "")).replaceAll("\\", "/");
  return context.readLinked(folder && !isAbsolute(path) ? join(folder, path) : path, { maxBytes });
}
