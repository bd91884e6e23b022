import { type Analyzer, fold, listOf } from "./terms.ts";

/** What a query asks for. Any text is one. */
export interface Query {
  /** The query less its exclusions. */
  text: string;
  /** The terms to rank by, with their weights. */
  terms: Map<string, number>;
  /** Those terms in the order typed. */
  sequence: string[];
  /** What was in quotes, which must be there. */
  phrases: string[];
  /** What followed a minus, which must not. */
  exclusions: string[];
}

const MAX_TERMS = 64;
const OPERATORS = /(?<=^|\s)(-?)"([^"]+)"|(?<=^|\s)-(\p{L}\S*)/gu;
const STOP_WORDS = new Set(
  (`a about after again all also am an and any anyone are as at be been before being between both but by can could d ` +
    `did didn do does doesn doing don during each for from had has have having he her here hers him his how i if in ` +
    `into is isn it its just ll m many me might more most much must my no nor not of on or other our ours please re s ` +
    `shall she should so some such t than that the their theirs them then there these they this those through to too ` +
    `us ve very was wasn we were what when where whether which while who whom whose why will with would you your yours`)
    .split(" "),
);

/** Whether a word, in lower case, says nothing about a topic. */
export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** Reads a query. Stop words count only when it has nothing else, and terms past `maxTerms` not at all. */
export function parseQuery(typed: string, analyze: Analyzer, maxTerms = MAX_TERMS): Query {
  const [phrases, exclusions]: string[][] = [[], []];
  const text = typed.replace(/[“”„]/g, '"').replace(OPERATORS, (_, minus, quoted, excluded) => {
    const isExclusion = minus !== "";
    if (analyze(quoted ?? excluded).trim()) (isExclusion ? exclusions : phrases).push(quoted ?? excluded);
    return isExclusion ? " " : quoted;
  }).replace(/\s+/g, " ").trim();
  // With nothing to exclude from, "-rf" is a thing to look for.
  if (!text && exclusions.length) return parseQuery(exclusions.join(" ").replace(/["-]/g, " "), analyze, maxTerms);

  // Capitals make a name of a stop word: IT, US, WHO.
  const isName = (word: string): boolean => /^(?!AND|OR|NOT)[A-Z]{2,}$/.test(word) && /[a-z]/.test(text);
  const telling = text.replace(
    /[\p{L}\p{N}\p{M}_+#]+/gu,
    (word) => isStopWord(fold(word)) && !isName(word) ? "" : word,
  );
  const sequence = listOf(analyze(telling).trim() || analyze(text)).slice(0, maxTerms);
  const terms = new Map<string, number>();
  for (const term of sequence) terms.set(term, (terms.get(term) ?? 0) + 1);
  return { text, terms, sequence, phrases, exclusions };
}

/** Whether a text holds a phrase as whole words, whatever their case, their accents and the punctuation between them. */
export function hasPhrase(text: string, phrase: string): boolean {
  const spelled = (words: string): string =>
    ` ${fold(words).match(/[\u0e00-\u0eff\u3040-\ud7af]|[^\P{L}\u0e00-\u0eff\u3040-\ud7af]+|\p{N}+/gu)?.join(" ")} `;
  return spelled(text).includes(spelled(phrase));
}
