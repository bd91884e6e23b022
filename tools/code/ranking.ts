import { type Candidate, type Keywords, offsetsOf, saturate } from "#engines/search/keywords.ts";
import { linesOf } from "#engines/search/places.ts";
import { codeTerms, listOf, partsOf } from "#engines/search/terms.ts";
import type { Chunk } from "./chunks.ts";
import { symbolKey } from "./format.ts";
import type { Question } from "./question.ts";

// Against 1 each for the words of the file, those of the chunk, and the name that the chunk defines.
const WEIGHT = { fileName: 1.8, folder: 0.4, otherNames: 0.5, owner: 0.3, size: 0.1, symbol: 6, mentionedSymbol: 0.45 };
const AKIN_SHARE = 0.7;
const USUAL_CHUNK_LINES = 25;

/** A file's chunks, each with its score: that of its own words and names, and that of the file and its path. */
export function scoreChunks(
  file: Candidate & { short: string; chunks: Chunk[] },
  question: Question,
  keywords: Keywords,
): number[] {
  const weights = weightsOf(question, keywords);
  const whole = [...weights.values()].reduce((sum, weight) => sum + weight, 0) || 1;
  const lines = linesOf(file, weights.keys());
  const worth = (share: (term: string) => number): number =>
    [...weights].reduce((sum, [term, weight]) => sum + weight * share(term), 0) / whole;

  // A name is repeated at every use, so a count in code says less than one in prose.
  const ofFile = worth((term) => saturate(lines.get(term)!.length / 2, file.body.length / keywords.usualLength)) +
    WEIGHT.otherNames * worth((term) => saturate(offsetsOf(term, file.keys).length)) +
    WEIGHT.size * Math.log(1 + file.chunks.length) + pathScore(file.short, question, weights);
  const worthOf = (name: string): number => {
    const terms = codeTerms(name);
    return worth((term) => Number(terms.includes(` ${term} `)));
  };
  const counts = countsByChunk(lines, file.chunks);
  return file.chunks.map((chunk, index) => {
    if (counts[index].size === 0) return ofFile;
    const length = Math.max((chunk.end - chunk.start + 1) / USUAL_CHUNK_LINES, 0.5);
    const ofNames = chunk.defines.filter(({ kind }) => kind !== "field").map(({ name }) =>
      worthOf(name) * (1 + shareAsked(name, question)) / 2
    );
    return ofFile + worth((term) => saturate(counts[index].get(term) ?? 0, length)) + Math.max(0, ...ofNames) +
      WEIGHT.owner * worthOf(chunk.within.join(" ")) + definitionScore(chunk, file.short, question);
  });
}

/** How much each term of a question counts. One that no file holds counts for nothing. */
export function weightsOf({ terms }: Question, keywords: Keywords): Map<string, number> {
  return new Map(
    [...terms].filter(([term]) => keywords.count(term)).map(([term, weight]) => [term, weight * keywords.rarity(term)]),
  );
}

function countsByChunk(lines: Map<string, number[]>, chunks: Chunk[]): Map<string, number>[] {
  const counts = chunks.map(() => new Map<string, number>());
  for (const [term, places] of lines) {
    let index = 0;
    for (const line of places) {
      while (chunks[index]?.end < line) index++;
      counts[index]?.set(term, (counts[index].get(term) ?? 0) + 1);
    }
  }
  return counts;
}

/** The share of a name's words that the question has. */
function shareAsked(name: string, { terms }: Question): number {
  const parts = partsOf(name);
  return parts.filter((part) => terms.has(codeTerms(part).trim())).length / (parts.length || 1);
}

/** A file is named for what it holds, so a word in its name counts however common that word is in the code. */
function pathScore(path: string, question: Question, weights: Map<string, number>): number {
  const folders = path.replace(/\.[^./]*$/, "").split("/");
  if (folders.length > 1 && /^(index|__init__|mod|main|lib)$/.test(folders.at(-1)!)) folders.pop();
  const name = folders.pop()!;
  const asked = [...question.terms].filter(([term]) => question.words.includes(term) || weights.has(term));
  const fit = (text: string): number => {
    const own = listOf(codeTerms(text));
    const likeness = (term: string): number =>
      Math.max(0, ...own.map((other) => other === term ? 1 : areAkin(term, other) ? AKIN_SHARE : 0));
    return asked.reduce((sum, [term, weight]) => sum + weight * likeness(term), 0) /
      Math.sqrt(question.words.length || 1);
  };
  return WEIGHT.fileName * fit(name) / Math.sqrt(partsOf(name).length || 1) +
    WEIGHT.folder * fit(folders.slice(-2).join(" "));
}

/** Names are cut short, or run together: "env" for "environment", "testclient" for "client". */
function areAkin(first: string, second: string): boolean {
  const [short, long] = first.length < second.length ? [first, second] : [second, first];
  return short.length >= 3 && long.startsWith(short) || short.length >= 5 && long.endsWith(short);
}

function definitionScore({ defines, within }: Chunk, path: string, { symbols, isSymbol }: Question): number {
  const fits = (isSymbol ? symbols.slice(-1) : symbols).flatMap((symbol) =>
    defines.filter(({ name, kind }) => kind !== "heading" && symbolKey(name) === symbolKey(symbol))
      .map(({ name, nested }) => (name === symbol ? 1 : 0.5) * (nested ? 0.7 : 1))
  );
  if (fits.length === 0) return 0;
  const owner = symbols.at(-2);
  const isOwned = isSymbol && owner !== undefined && [...within, ...path.split(/[/.]/)].includes(owner);
  return Math.max(...fits) * (isSymbol ? WEIGHT.symbol : WEIGHT.mentionedSymbol) * (isOwned ? 2 : 1);
}
