import { ToolError } from "#base/errors.ts";
import { contentOf } from "#base/secrets/content.ts";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { decodeText } from "#base/text.ts";
import type { Context } from "#sdk";
import { languageOf } from "#engines/syntax/languages/mod.ts";
import { containersOf, type Extent, type Indexed } from "#engines/syntax/model.ts";
import { parse } from "#engines/syntax/parse.ts";
import { loadParser } from "#engines/syntax/tree.ts";
import { guessSymbols } from "./definitions.ts";

/** A symbol as it is shown. `parent` names what holds it, and `depth` counts the symbols that it is written inside. */
export interface OutlineSymbol {
  name: string;
  kind: string;
  parent?: string;
  start_line: number;
  end_line: number;
  signature: string;
  depth: number;
  /** In the map of a folder, how many other files refer to it. */
  referring_files?: number;
}

const MAX_BYTES = 4 * 1024 * 1024;

/** The symbols of one file, in the order written. */
export async function outlineFile(
  path: string,
  context: Context,
): Promise<{ symbols: OutlineSymbol[]; notice?: string }> {
  const [bytes] = await Promise.all([context.read(path, { maxBytes: MAX_BYTES }), loadParser(), loadTokenRules()]);
  const plain = decodeText(bytes).replace(/\r\n?/g, "\n");
  if (plain.includes("\0")) throw new ToolError("invalid_input", `${path} is binary`, "Give a source file or a folder");
  const text = new Masker().mark(plain, contentOf(path));
  const language = languageOf(path, () => text);
  const outline = language && parse(text, language).outline;
  const symbols = outline?.symbols ?? guessSymbols(path, text.split("\n"));
  const shown = symbols.toSorted((a, b) => a.start - b.start).map((symbol) => describeSymbol(symbols, symbol));
  if (outline?.errorLine) {
    return {
      symbols: shown,
      notice: `Line ${outline.errorLine} cannot be parsed, so symbols near it may be missing or misplaced.`,
    };
  }
  const isGuessed = !outline && contentOf(path) !== "prose";
  return {
    symbols: shown,
    notice: isGuessed ? "There is no parser for this language, so symbols may be missing or misplaced." : undefined,
  };
}

export function describeSymbol(symbols: Indexed<Extent>, symbol: Extent): OutlineSymbol {
  const { name, kind, start, end, signature } = symbol;
  const depthOf = ({ parent }: Extent): number => parent === undefined ? 0 : 1 + depthOf(symbols.at(parent)!);
  const parent = containersOf(symbols, symbol).at(-1);
  return { name, kind, parent, start_line: start, end_line: end, signature, depth: depthOf(symbol) };
}
