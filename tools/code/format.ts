import { basename, relative } from "node:path";
import { contentOf } from "#base/secrets/content.ts";
import { Masker } from "#base/secrets/masker.ts";
import type { Entry, Format, Passage } from "#engines/search/format.ts";
import { codeTerms } from "#engines/search/terms.ts";
import { type Chunk, chunksOf } from "./chunks.ts";
import { guessSymbols } from "./definitions.ts";
import { sourceFiles } from "./files.ts";

/** What the index keeps of a file, besides its terms. Its chunks are cut without parsing, for a first ranking. */
export interface Facts {
  chunks: Chunk[];
  isGenerated: boolean;
}

const GENERATED =
  /^\W*(code generated .*do not edit|@generated|(this (file|code) (is|was|has been) )?(auto-?|automatically )generated\b|generated (by|from|with) |.*\bgenerated\b.*do not (edit|modify))/im;
const PASSAGE_CHARS = 1_500;
const MINIFIED_LINE_CHARS = 1_000;

/** Source files, as the index reads them. */
export const CODE: Format = {
  // The syntax that is kept beside the index counts too.
  revision: 13,
  maxBytes: 1024 * 1024,
  analyze: codeTerms,
  watched: true,
  selector: (context, [root]) => sourceFiles(context, root),
  read: (path, text, [root]) => entryOf(relative(root, path), indexedText(path, text)),
  passages: passagesOf,
};

/** A config's secrets stay out of the index, or a search could confirm a guess. Source is masked only when it is shown. */
function indexedText(path: string, text: string): string {
  const content = contentOf(path);
  return content === "code" || content === "prose" ? text : new Masker().mark(text, content);
}

function entryOf(path: string, text: string): Entry | { problem: string } {
  const lines = text.split("\n");
  const inLongLines = lines.reduce((sum, { length }) => sum + (length > MINIFIED_LINE_CHARS ? length : 0), 0);
  if (inLongLines > text.length * 0.7 && !/\.(md|txt)$/.test(path)) return { problem: "it is minified" };
  const chunks = chunksOf(guessSymbols(path, lines), lines);
  const names = chunks.flatMap(({ defines }) => defines).filter(({ kind }) => kind !== "heading").map(({ name }) =>
    name
  );
  return {
    title: path,
    keys: names.join(" "),
    body: text,
    exactWords: wordsOf(text).join(" "),
    facts: { chunks, isGenerated: GENERATED.test(text.slice(0, 1_000)) } satisfies Facts,
    labels: names.map((name) => ["defines", symbolKey(name)]),
  };
}

/** The different identifiers and other words in a text. */
export function wordsOf(text: string): string[] {
  return [...new Set(text.match(/[\p{L}\p{N}\p{M}_]+/gu))];
}

/** A symbol as it is compared, so that `retry_upload` finds `retryUpload`. */
export function symbolKey(name: string): string {
  return name.toLowerCase().replace(/[_\s$-]/g, "");
}

/** A chunk to a passage, so that an edit changes one vector. Those too small to mean anything join the next. */
function passagesOf(path: string, text: string): Passage[] {
  const lines = text.split("\n");
  const chunks = chunksOf(guessSymbols(path, lines), lines);
  let first: Chunk | undefined;
  return chunks.flatMap((chunk) => {
    const { start, within } = first ??= chunk;
    const words = lines.slice(start - 1, chunk.end).join(" ").replace(/\s+/g, " ");
    if (words.length < PASSAGE_CHARS / 8 && chunk !== chunks.at(-1)) return [];
    first = undefined;
    return {
      start,
      end: chunk.end,
      text: `${[basename(path), ...within].join(" ")}\n${words.slice(0, PASSAGE_CHARS)}`,
    };
  });
}
