import type { Family } from "../language.ts";
import type { Outline, SourceSymbol, Use } from "../model.ts";
import type { SymbolTable } from "../symbol_table.ts";

/** A parsed file. */
export interface SourceFile extends Omit<Outline, "symbols"> {
  path: string;
  family: Family;
  symbols: SymbolTable;
  usesOf(name: string): Use[];
  allUses(): Use[];
}

/** A symbol and its file. */
export interface Definition {
  file: SourceFile;
  symbol: SourceSymbol;
}

/** The files among which names are resolved. Each is parsed when it is first asked for. */
export interface Codebase {
  readonly root: string;
  readonly paths: ReadonlySet<string>;
  /** The same object each time, or none for a language with no grammar. */
  file(path: string): SourceFile | undefined;
  textOf(path: string): string;
  /** Every file that holds all of these words, and perhaps others. */
  mentioning(...names: string[]): string[];
  /** Those of these files that have a grammar, parsed. */
  filesMentioning(...names: string[]): SourceFile[];
  /** The files that seem to define a name, judged without parsing them. */
  defining(name: string): string[];
}
