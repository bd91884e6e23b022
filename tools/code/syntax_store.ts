// Parsing is several times slower than indexing words, so a file is parsed when a call first needs it, and the result is
// kept beside the index under the hash of its content.

import { basename } from "node:path";
import type { Database } from "#engines/search/database.ts";
import type { Language } from "#engines/syntax/language.ts";
import type { Outline, Use } from "#engines/syntax/model.ts";
import { parse } from "#engines/syntax/parse.ts";
import { type Chunk, chunksOf } from "./chunks.ts";

/** What is kept of a parsed file. Each part is read only by the calls that need it. */
interface Parts {
  outline: Outline;
  chunks: Chunk[];
  /** For each name, its uses as JSON. */
  uses: string;
}

/** Which content, read by which grammar. */
export interface SyntaxKey {
  hash: number;
  language: Language;
}

export class SyntaxStore {
  constructor(private database: Database) {
    database.run(
      "CREATE TABLE IF NOT EXISTS syntax (hash INTEGER, grammar TEXT, chunks TEXT, outline TEXT, uses TEXT, UNIQUE (hash, grammar))",
    );
  }

  read<Part extends keyof Parts>({ hash, language }: SyntaxKey, part: Part): Parts[Part] | undefined {
    const sql = `SELECT ${part} FROM syntax WHERE hash = ? AND grammar = ?`;
    const text = this.database.value<string>(sql, hash, basename(language.grammar));
    return text === undefined ? undefined : part === "uses" ? text as Parts[Part] : JSON.parse(text);
  }

  has({ hash, language }: SyntaxKey): boolean {
    return this.database.value(
      "SELECT 1 FROM syntax WHERE hash = ? AND grammar = ?",
      hash,
      basename(language.grammar),
    ) === 1;
  }

  /** Parses a text and keeps the result. */
  add({ hash, language }: SyntaxKey, text: string): Parts {
    const { outline, uses } = parse(text, language);
    const chunks = chunksOf(outline.symbols, text.split("\n"));
    const lines = [...uses].map(([name, list]) => `\n${name}\t${JSON.stringify(list.map(packUse))}`).join("") + "\n";
    const values = [hash, basename(language.grammar), JSON.stringify(chunks), JSON.stringify(outline), lines];
    this.database.run("INSERT OR REPLACE INTO syntax VALUES (?, ?, ?, ?, ?)", ...values);
    return { outline, chunks, uses: lines };
  }

  /** Forgets the content that no file has any more, once there is much of it. A branch may come back. */
  prune(): void {
    const isCrowded = this.database.value("SELECT (SELECT count(*) FROM syntax) > 2 * documents FROM state");
    if (isCrowded) {
      this.database.run("DELETE FROM syntax WHERE hash NOT IN (SELECT hash FROM documents WHERE hash NOT NULL)");
    }
  }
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
