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
import { Resolver } from "#engines/syntax/resolve/resolver.ts";
import { loadParser } from "#engines/syntax/tree.ts";
import type { Chunk } from "./chunks.ts";
import { guessSymbols } from "./definitions.ts";
import { symbolKey } from "./format.ts";
import { allUsesIn, type SyntaxKey, SyntaxStore, usesIn } from "./syntax_store.ts";

// Between calls, no more than this is held in memory.
const MAX_KEPT_SYMBOLS = 150_000;
const MAX_KEPT_TEXTS = 200;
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
  readonly paths: Set<string>;
  /** The files that are too large, minified or unreadable. */
  readonly unread: string[];
  readonly resolver: Resolver = new Resolver(this);
  #revision: number;
  #hashes: Map<string, number>;
  #pathsById: Map<number, string>;
  #store: SyntaxStore;
  #files = new Map<string, SourceFile | undefined>();
  #lines = new Map<string, string[]>();
  #mentions = new Map<string, string[]>();
  #symbolCount = 0;

  private constructor(readonly collection: Collection, private context: Context) {
    const sql = "SELECT id, path, hash FROM documents WHERE length NOT NULL";
    const rows = collection.database.all<{ id: number; path: string; hash: number }>(sql);
    this.root = collection.folders[0];
    this.#revision = collection.revision;
    this.#hashes = new Map(rows.map(({ path, hash }) => [path, hash]));
    this.#pathsById = new Map(rows.map(({ id, path }) => [id, path]));
    this.paths = new Set(this.#hashes.keys());
    this.unread = collection.skipped.map(({ path }) => path);
    this.#store = new SyntaxStore(collection.database);
    this.#store.prune();
  }

  /** The sources of a collection that is up to date. What the last call worked out is kept if no file has changed. */
  static async of(collection: Collection, context: Context): Promise<Sources> {
    await loadParser();
    const isCurrent = kept?.collection === collection && kept.#revision === collection.revision;
    if (!kept || !isCurrent || kept.#symbolCount > MAX_KEPT_SYMBOLS) kept = new Sources(collection, context);
    kept.context = context;
    return kept;
  }

  file(path: string): SourceFile | undefined {
    if (!this.#files.has(path)) this.#files.set(path, this.#load(path));
    return this.#files.get(path);
  }

  /** A file's symbols: from its syntax or, with no grammar, from the shapes of its lines. */
  symbolsOf(path: string): Extent[] {
    return this.file(path)?.symbols ?? guessSymbols(path, this.linesOf(path));
  }

  /** A file's chunks as its syntax cuts them, if it has a grammar. */
  chunksOf(path: string): Chunk[] | undefined {
    const key = this.#keyOf(path);
    return key && (this.#store.read(key, "chunks") ?? this.#parse(path, key).chunks);
  }

  /** Parses files that no call has needed yet, while there is time. It returns whether any are left. */
  parseAhead(hasTime: () => boolean): boolean {
    for (const path of this.paths) {
      const key = this.#keyOf(path);
      if (!key || this.#store.has(key)) continue;
      if (!hasTime()) return true;
      this.#parseNow(path, key);
    }
    return false;
  }

  textOf(path: string): string {
    return this.collection.textOf(path);
  }

  linesOf(path: string): string[] {
    if (this.#lines.size > MAX_KEPT_TEXTS) this.#lines.clear();
    if (!this.#lines.has(path)) this.#lines.set(path, this.textOf(path).split("\n"));
    return this.#lines.get(path)!;
  }

  mentioning(...names: string[]): string[] {
    const match = allTermsOf(names);
    // A name such as `$` or `_` has no term.
    if (!match) return [...this.paths];
    if (!this.#mentions.has(match)) this.#mentions.set(match, this.#pathsOf("SELECT rowid FROM terms(?)", match));
    return this.#mentions.get(match)!;
  }

  defining(name: string): string[] {
    return this.#pathsOf("SELECT id FROM labels WHERE kind = 'defines' AND value = ?", symbolKey(name));
  }

  #pathsOf(sql: string, value: string): string[] {
    return this.collection.database.column<number>(sql, value).flatMap((id) => this.#pathsById.get(id) ?? []);
  }

  #keyOf(path: string): SyntaxKey | undefined {
    const hash = this.#hashes.get(path);
    const language = hash !== undefined && languageOf(path, () => this.textOf(path));
    return language ? { hash, language } : undefined;
  }

  #load(path: string): SourceFile | undefined {
    const key = this.#keyOf(path);
    if (!key) return undefined;
    const outline = this.#store.read(key, "outline") ?? this.#parse(path, key).outline;
    this.#symbolCount += outline.symbols.length + 1;
    const uses = (): string => this.#store.read(key, "uses") ?? this.#parse(path, key).uses;
    return {
      ...outline,
      path,
      family: key.language.family,
      usesOf: (name) => usesIn(uses(), name),
      allUses: () => allUsesIn(uses()),
    };
  }

  #parse(path: string, key: SyntaxKey): ReturnType<SyntaxStore["add"]> {
    if (this.context.timeLeft() < ANSWER_RESERVE_MS) {
      // A lookup that is cut short would be remembered as finding nothing.
      kept = undefined;
      throw new ToolError(
        "timeout",
        "There was no time to parse every file that the answer needs",
        "Call again to go on",
      );
    }
    return this.#parseNow(path, key);
  }

  #parseNow(path: string, { language }: SyntaxKey): ReturnType<SyntaxStore["add"]> {
    const reading = readDocument(path, this.collection.format.maxBytes);
    const text = "text" in reading ? reading.text : "";
    // The file may have changed since it was indexed, so the key is that of what was read.
    return this.#store.add({ hash: contentKey(text), language }, new Masker().mark(text, contentOf(path)));
  }
}
