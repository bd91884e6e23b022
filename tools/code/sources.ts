import { ToolError } from "#base/errors.ts";
import { contentOf } from "#base/secrets/content.ts";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import type { Context, StepOutcome } from "#sdk";
import type { Collection } from "#engines/search/collection.ts";
import { contentKey, readDocument } from "#engines/search/reading.ts";
import { codeTerms, listOf } from "#engines/search/terms.ts";
import { languageOf } from "#engines/syntax/languages/mod.ts";
import type { Extent } from "#engines/syntax/model.ts";
import type { Codebase, SourceFile } from "#engines/syntax/resolve/codebase.ts";

import { SymbolTable } from "#engines/syntax/symbol_table.ts";
import { loadParser } from "#engines/syntax/tree.ts";
import type { Chunk } from "./chunks.ts";
import { guessSymbols } from "./definitions.ts";
import { symbolKey, wordsOf } from "./format.ts";
import { allUsesIn, type Parts, type SyntaxKey, SyntaxStore, textIn, usesIn } from "./syntax_store.ts";

// Between calls, outlines of no more than this length are held in memory.
const MAX_KEPT_CHARS = 8_000_000;
const ANSWER_RESERVE_MS = 2_000;

let kept: Sources | undefined;

/** The query for the files whose terms include all those of some identifiers. It is empty if they have none. */
export function allTermsOf(names: string[]): string {
  return names.flatMap((name) => listOf(codeTerms(name))).map((term) => `"${term}"`).join(" AND ");
}

/** One step of parsing in the background. */
export function parseStep(collection: Collection, context: Context): Promise<StepOutcome> {
  return collection.database.mending(async () => {
    await loadTokenRules();
    return (await Sources.of(collection, context)).parseAhead(() => context.timeLeft() > 0) ? "more" : "done";
  });
}

/** The files of an index at one revision, with their syntax. All text is masked before it is parsed. */
export class Sources implements Codebase {
  readonly root: string;
  #revision: number;
  #store: SyntaxStore;
  // An edit makes a new revision, so nothing is loaded that a call does not need.
  #paths: Set<string> | undefined;
  #hashes = new Map<string, number | undefined>();
  #files = new Map<string, SourceFile | undefined>();
  #lastLines: { path: string; lines: string[] } | undefined;
  #mentions = new Map<string, string[]>();
  #keptChars = 0;

  private constructor(readonly collection: Collection, private context: Context) {
    this.root = collection.folders[0];
    this.#revision = collection.revision;
    this.#store = new SyntaxStore(collection.database);
    this.#store.prune();
  }

  /** The sources of a collection that is up to date. What the last call worked out is kept if no file has changed. */
  static async of(collection: Collection, context: Context): Promise<Sources> {
    await loadParser();
    const isCurrent = kept?.collection === collection && kept.#revision === collection.revision;
    if (!kept || !isCurrent || kept.#keptChars > MAX_KEPT_CHARS) kept = new Sources(collection, context);
    kept.context = context;
    return kept;
  }

  get paths(): Set<string> {
    const sql = "SELECT json_group_array(path) FROM documents WHERE length NOT NULL";
    return this.#paths ??= new Set(JSON.parse(this.collection.database.value(sql)!));
  }

  file(path: string): SourceFile | undefined {
    if (!this.#files.has(path)) this.#files.set(path, this.#load(path));
    return this.#files.get(path);
  }

  filesMentioning(...names: string[]): SourceFile[] {
    return this.mentioning(...names).flatMap((path) => this.file(path) ?? []);
  }

  hasGrammar(path: string): boolean {
    return this.#keyOf(path) !== undefined;
  }

  /** A file's symbols: from its syntax or, with no grammar, from the shapes of its lines. */
  symbolsOf(path: string): Extent[] {
    return this.file(path)?.symbols.all() ?? guessSymbols(path, this.linesOf(path));
  }

  /** A file's chunks as its syntax cuts them, if it has a grammar. */
  chunksOf(path: string): Chunk[] | undefined {
    return this.hasGrammar(path) ? JSON.parse(this.#read(path, "chunks").chunks) : undefined;
  }

  /** Parses files that no call has needed yet, while there is time. It returns whether any are left. */
  parseAhead(hasTime: () => boolean): boolean {
    for (const path of this.paths) {
      const key = this.#keyOf(path);
      if (!key || this.#store.has(key)) continue;
      if (!hasTime()) return true;
      this.#parse(path, key);
    }
    return false;
  }

  textOf(path: string): string {
    const key = this.#keyOf(path);
    const stored = key && this.#store.read(key, ["text"]);
    return stored ? textIn(stored.text) : this.collection.textOf(path);
  }

  linesOf(path: string): string[] {
    if (this.#lastLines?.path !== path) this.#lastLines = { path, lines: this.textOf(path).split("\n") };
    return this.#lastLines.lines;
  }

  mentioning(...names: string[]): string[] {
    const match = wordsOf(names.join(" ")).map((word) => `"${word}"`).join(" AND ");
    // A name such as `$` has no word.
    if (!match) return [...this.paths];
    if (!this.#mentions.has(match)) this.#mentions.set(match, this.#pathsOf("SELECT rowid FROM exact_words(?)", match));
    return this.#mentions.get(match)!;
  }

  /** The files that hold each part of a name, in any form: `retryUploads` is like `upload_retry`. */
  mentioningAlike(name: string): string[] {
    const match = allTermsOf([name]);
    return match ? this.#pathsOf("SELECT rowid FROM terms(?)", match) : this.mentioning(name);
  }

  defining(name: string): string[] {
    return this.#pathsOf("SELECT id FROM labels WHERE kind = 'defines' AND value = ?", symbolKey(name));
  }

  /** The paths of the files whose ids a query gives. */
  #pathsOf(query: string, value: string): string[] {
    const sql = `SELECT path, hash FROM documents WHERE id IN (${query})`;
    return this.collection.database.all<{ path: string; hash: number }>(sql, value).map(({ path, hash }) => {
      if (!this.#hashes.has(path)) this.#hashes.set(path, hash);
      return path;
    });
  }

  #keyOf(path: string): SyntaxKey | undefined {
    const sql = "SELECT hash FROM documents WHERE path = ? AND length NOT NULL";
    if (!this.#hashes.has(path)) this.#hashes.set(path, this.collection.database.value(sql, path));
    const hash = this.#hashes.get(path);
    const language = hash !== undefined && languageOf(path, () => this.#plainText(path));
    return language ? { hash, language } : undefined;
  }

  #load(path: string): SourceFile | undefined {
    const key = this.#keyOf(path);
    if (!key) return undefined;
    const { header, symbols } = this.#read(path, "header", "symbols");
    this.#keptChars += header.length + symbols.length;
    return {
      ...JSON.parse(header),
      path,
      family: key.language.family,
      symbols: new SymbolTable(symbols),
      usesOf: (name) => usesIn(this.#read(path, "uses").uses, name),
      allUses: () => allUsesIn(this.#read(path, "uses").uses),
    };
  }

  /** Some parts of a file that has a grammar. It is parsed first, if it has not been. */
  #read<Part extends keyof Parts>(path: string, ...parts: Part[]): Pick<Parts, Part> {
    const key = this.#keyOf(path)!;
    const stored = this.#store.read(key, parts);
    if (stored) return stored;
    if (this.context.timeLeft() > ANSWER_RESERVE_MS) return this.#parse(path, key);
    // A lookup that is cut short would be remembered as finding nothing.
    kept = undefined;
    throw new ToolError(
      "timeout",
      "There was no time to parse every file that the answer needs",
      "Call again to go on",
    );
  }

  #parse(path: string, { language }: SyntaxKey): Parts {
    const text = this.#plainText(path);
    // The file may have changed since it was indexed, so its key becomes that of what was read.
    const hash = contentKey(text);
    this.#hashes.set(path, hash);
    return this.#store.add({ hash, language }, new Masker().mark(text, contentOf(path)));
  }

  /** A file's text as it is now, not masked, or none if it has gone. */
  #plainText(path: string): string {
    const reading = readDocument(path, this.collection.format.maxBytes);
    return "text" in reading ? reading.text : "";
  }
}
