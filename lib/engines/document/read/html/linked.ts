import { Buffer } from "node:buffer";
import { unescape } from "node:querystring";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { ReadOptions } from "../parsing/reader.ts";

/**
 * Reads the files that a page's `src` or `href` names. A missing file is not an error, but gives a warning if it would
 * have been visible.
 */
export class LinkedFiles {
  constructor(private options: ReadOptions, private warnings: Set<string>) {}

  /** The data in an address, or the file that it names. `what` is like "picture". */
  async read(what: string, address: string, maxBytes: number): Promise<Uint8Array | undefined> {
    if (/^data:/i.test(address)) {
      const comma = address.indexOf(",");
      const encoding = /;base64$/i.test(address.slice(0, comma)) ? "base64" : "utf8";
      return Buffer.from(unescape(address.slice(comma + 1)), encoding);
    }
    try {
      return await this.options.readLinked?.(address, maxBytes);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (this.options.forPrint) this.warnings.add(`The ${what} ${shorten(address, 80)} is left out. ${error.message}`);
      return undefined;
    }
  }
}
