import { parseQuery, type Query } from "#engines/search/query.ts";
import { codeTerms, listOf, partsOf } from "#engines/search/terms.ts";

/** A query, read as one about code. */
export interface Question extends Query {
  /** The terms of its single words, without those of compounds. */
  words: string[];
  /** Its words in lower case, identifiers taken apart. */
  plain: string;
  /** The identifiers in it. */
  symbols: string[];
  /** Whether it is nothing but a symbol, such as `Client.send`. */
  isSymbol: boolean;
}

const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const DECLARED =
  /^(?:(?:class|def|func|function|fn|type|struct|interface|const|where is|definition of) +)?`?([\p{L}\p{N}_$.:#]+)(?:\(\))?`?(?: defined)?\??$/u;
// Words that ask about code, and say nothing of which.
const FILLER = listOf(
  codeTerms("work implement implementation handle handling handled use logic code function defined internally support"),
);
const FILLER_WEIGHT = 0.35;
const COMPOUND_WEIGHT = 0.5;

/** Reads a question or a symbol. */
export function parseQuestion(typed: string): Question {
  const query = parseQuery(typed, codeTerms);
  const symbol = DECLARED.exec(query.text)?.[1];
  if (symbol && symbol !== query.text && !query.phrases.length && !query.exclusions.length) {
    return parseQuestion(symbol);
  }
  const identifiers = query.text.match(IDENTIFIER) ?? [];
  const parts = identifiers.flatMap(partsOf);
  const termOf = (word: string): string => codeTerms(word.toLowerCase()).trim();
  const words = [...new Set(parts.map(termOf))].filter((term) => query.terms.has(term));
  const terms = new Map(
    [...query.terms.keys()].map((term) => [term, !symbol && FILLER.includes(term) ? FILLER_WEIGHT : 1]),
  );
  // "rate limiter" is written rateLimiter.
  parts.slice(1, 32).forEach((part, index) => {
    const pair = [parts[index], part];
    const compound = termOf(pair.join(""));
    if (pair.every((word) => words.includes(termOf(word))) && /^\S+$/.test(compound) && !terms.has(compound)) {
      terms.set(compound, COMPOUND_WEIGHT);
    }
  });
  const symbols = identifiers.filter((name, index) =>
    symbol || /.\p{Lu}\p{Ll}|\p{Ll}\p{Lu}|_/u.test(name) || index > 0 && /^\p{Lu}\p{Ll}/u.test(name)
  );
  return { ...query, terms, words, plain: parts.join(" ").toLowerCase(), symbols, isSymbol: symbol !== undefined };
}
