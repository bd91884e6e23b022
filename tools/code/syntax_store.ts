// Parsing is several times slower than indexing words, so a file is parsed when a call first needs it, and the result is
// kept beside the index under the hash of its content.

import { basename } from "node:path";
import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import type { Database } from "#engines/search/database.ts";
import type { Language } from "#engines/syntax/language.ts";
import type { Use } from "#engines/syntax/model.ts";
import { parse } from "#engines/syntax/parse.ts";
import { SymbolTable } from "#engines/syntax/symbol_table.ts";
import { chunksOf } from "./chunks.ts";

/** Which content, read by which grammar. */
export interface SyntaxKey {
  hash: number;
  language: Language;
}

/** What is kept of a parsed file. Each part is read only by the calls that need it. */
export interface Parts {
  /** The outline without its symbols, as JSON. */
  header: string;
  /** The text of a `SymbolTable`. */
  symbols: string;
  /** A line for each name, with its uses as JSON. */
  uses: string;
  /** The chunks, as JSON. */
  chunks: string;
  /** The masked text, compressed. Decoding and masking a file again would take most of a call's time. */
  text: Uint8Array;
}

// SQLite reaches a column by passing over those before it, so the ones that are read most often come first.
const SCHEMA = `CREATE TABLE IF NOT EXISTS syntax (id INTEGER PRIMARY KEY, hash INTEGER, grammar TEXT, 
  header TEXT, symbols TEXT, uses TEXT, chunks TEXT, text BLOB, UNIQUE (hash, grammar))`;
const BY_KEY = "FROM syntax WHERE hash = ? AND grammar = ?";

export class SyntaxStore {
  constructor(private database: Database) {
    database.run(SCHEMA);
  }

  has(key: SyntaxKey): boolean {
    return this.database.value(`SELECT 1 ${BY_KEY}`, ...valuesOf(key)) === 1;
  }

  /** Some parts of a file, or nothing if it has not been parsed. */
  read<Part extends keyof Parts>(key: SyntaxKey, parts: Part[]): Pick<Parts, Part> | undefined {
    return this.database.get(`SELECT ${parts.join()} ${BY_KEY}`, ...valuesOf(key));
  }

  /** Parses a masked text and keeps the result. */
  add(key: SyntaxKey, text: string): Parts {
    const { outline: { symbols, ...header }, uses } = parse(text, key.language);

    const parts: Parts = {
      header: JSON.stringify(header),
      symbols: SymbolTable.encode(symbols),
      uses: [...uses].map(([name, list]) => `\n${name}\t${JSON.stringify(list.map(packUse))}`).join("") + "\n",
      chunks: JSON.stringify(chunksOf(symbols, text.split("\n"))),
      text: deflateRawSync(text, { level: constants.Z_BEST_SPEED }),
    };
    this.database.run(
      "INSERT OR REPLACE INTO syntax VALUES (NULL,  ?, ?, ?, ?, ?, ?, ?)",
      ...valuesOf(key),
      ...Object.values(parts),
    );
    return parts;
  }

  /** Forgets the content that no file has any more, once there is much of it. A branch may come back. */
  prune(): void {
    const isCrowded = this.database.value("SELECT (SELECT count(*) FROM syntax) > 2 * documents FROM state");
    if (isCrowded) {
      this.database.run("DELETE FROM syntax WHERE hash NOT IN (SELECT hash FROM documents WHERE hash NOT NULL)");
    }
  }
}

function valuesOf({ hash, language }: SyntaxKey): [hash: number, grammar: string] {
  return [hash, basename(language.grammar)];
}

/** The text in a file's part `text`. */
export function textIn(compressed: Uint8Array): string {
  return inflateRawSync(compressed).toString();
}

/** The uses of one name, from a file's part `uses`. */
export function usesIn(uses: string, name: string): Use[] {
  const start = uses.indexOf(`\n${name}\t`);
  if (start < 0) return [];
  return JSON.parse(uses.slice(start + name.length + 2, uses.indexOf("\n", start + 1))).map(unpackUse);
}

/** Every use in a file's part `uses`. */
export function allUsesIn(uses: string): Use[] {
  return (uses.match(/(?<=\t)\[.*/g) ?? []).flatMap((list) => JSON.parse(list).map(unpackUse));
}

type PackedUse = [Use["line"], Use["kind"], Use["target"], number, 0 | 1, number];

function packUse({ line, kind, target, within = -1, isKey, argumentCount }: Use): PackedUse {
  return [line, kind, target, within, isKey ? 1 : 0, argumentCount ?? -1];
}

function unpackUse([line, kind, target, within, isKey, argumentCount]: PackedUse): Use {
  return { line, kind, target, within: orNone(within), isKey: isKey === 1, argumentCount: orNone(argumentCount) };
}

function orNone(number: number): number | undefined {
  return number < 0 ? undefined : number;
}
