// Ranks the pages of documents, first by their file and then by their words, and puts them among the notes.

import type { Condition } from "#engines/search/keywords.ts";
import { fileOfPart, hasAnyParts, PARTS } from "#engines/search/parts.ts";
import { isStopWord } from "#engines/search/query.ts";
import { fold, listOf, proseTerms } from "#engines/search/terms.ts";
import type { Listed, Notes } from "../notes.ts";
import type { Result } from "../result_lines.ts";
import { type Hit, Search } from "../search.ts";
import { isPicture } from "./format.ts";
import { filesNamedIn } from "./named_files.ts";
import { titlesAskedFor, topicOf } from "./wording.ts";

/** Notes and parts of documents, best first, and what finds the place in one of them that answers. */
export interface Ranking {
  ranked: Listed[];
  locate(hit: Listed): Pick<Result, "path" | "line" | "page" | "place" | "snippet" | "matched" | "spelled">;
}

interface Scope {
  filters: Condition[];
  most: number;
}

/** How many of the files that a question names have their pages searched apart, so that others cannot crowd them out. */
const NAMED_FILES = 3;
/** How many of the best pages are scored as notes are, to place the documents among those. */
const COMPARED_PAGES = 10;
const TITLED_PAGES = 5;
/** What a page keeps of its score for each better one of its file, so that one long document leaves room for notes. */
const REPEAT_SHARE = 0.9;
/** Beside 1 for the page whose words fit best. */
const HEADING_WEIGHT = 0.4;
const TITLE_WEIGHT = 0.8;
const MEANING_WEIGHT = 0.3;
/** Headings such as "Consolidated Balance Sheets (continued)" have words that no question does. */
const HEADING_FILLERS = new Set(
  listOf(proseTerms("consolidated condensed continued unaudited note item part section")),
);
/** What may follow a title in its heading, as terms with no spaces. Anything else makes it another title. */
const AFTER_TITLE =
  /^s?($|\d|year|fiscal|at|as|for|in[mtb]|dollar|million|unaudit|continu|three|six|nine|andcomprehens)/;

/** The best notes and parts of documents for a search. */
export function bestWithDocuments(search: Search, notes: Notes, scope: Scope): Ranking {
  const { pages, topic } = hasAnyParts(notes.collection)
    ? bestPages(search, notes, scope)
    : { pages: [], topic: search };
  const compared = pages.slice(0, COMPARED_PAGES).map(({ note }) => note.id);
  const hits = search.best(scope.filters, scope.most, compared);
  const isPart = ({ note }: Hit): boolean => note.kind === "document";
  const scale = (hits.find(isPart)?.score ?? 0) / (pages[0]?.score || 1);
  const seen = new Map<string, number>();
  const placed = pages.map((page) => {
    const file = fileOfPart(page.note.path);
    seen.set(file, (seen.get(file) ?? -1) + 1);
    return { ...page, score: page.score * scale * REPEAT_SHARE ** seen.get(file)! };
  });
  // The pages keep their own order, and take the places that their scores win among the notes.
  const scores = placed.map(({ score }) => score).sort((a, b) => b - a);
  const all = [
    ...hits.filter((hit) => !isPart(hit)),
    ...pages.map((page, index) => ({ ...page, score: scores[index] })),
  ];
  return {
    ranked: all.sort((a, b) => b.score - a.score).map(({ note }) => note),
    locate(hit) {
      const excerpt = search.excerpt(hit);
      if (hit.kind !== "document") return { path: hit.path, ...excerpt };
      const path = fileOfPart(hit.path);
      const page = isPicture(path) && !/\.tiff?$/i.test(path) ? undefined : hit.page;
      return {
        path,
        page,
        place: hit.place,
        snippet: withoutMarkup(topic.excerpt(hit).snippet),
        matched: excerpt.matched,
        spelled: excerpt.spelled,
      };
    },
  };
}

function bestPages(search: Search, notes: Notes, { filters, most }: Scope): { pages: Hit[]; topic: Search } {
  const { text, phrases, exclusions } = search.query;
  const { fits, spent } = filesNamedIn(text, notes.collection);
  const operators = [...phrases.map((phrase) => `"${phrase}"`), ...exclusions.map((words) => `-"${words}"`)];
  const reworded = topicOf(text, spent);
  const hasTopic = (reworded.match(/[\p{L}\p{N}]+/gu) ?? []).some((word) => !isStopWord(fold(word)));
  const topic = hasTopic ? new Search(notes, [reworded, ...operators].join(" "), { respell: true }) : search;

  const named = [...fits].sort((a, b) => b[1] - a[1]).slice(0, NAMED_FILES).map(([path]) => path);
  const inFile = (path: string): number[] => {
    const conditions: Condition[] = [...filters, ["file = ?", path]];
    const found = topic.matching(conditions, most / 2);
    // A file that is named has those words in the title of each page, even if it has nothing on the topic.
    return found.length ? found : search.matching(conditions, 1);
  };
  const titles = titlesAskedFor(text);
  // A statement is mostly figures, so its words alone may not bring it among the best.
  const titled = (path: string): number[] =>
    titles.flatMap(([title]) => topic.matching([...filters, ["file = ?", path], headed(title)], TITLED_PAGES));
  const hits = topic.rank([
    ...named.flatMap(titled),
    ...named.flatMap(inFile),
    ...topic.matching([...filters, PARTS], most),
    ...spent.size ? search.matching([...filters, PARTS], COMPARED_PAGES) : [],
    ...search.near.filter((id) => notes.get(id).kind === "document"),
  ]);
  const closeness = search.closeness(new Map(hits.map(({ note, score }) => [note.id, score])));
  const pages = hits.map((hit) => {
    const { id, path } = hit.note;
    const own = hit.score + HEADING_WEIGHT * headingFit(hit, topic) + TITLE_WEIGHT * titleFit(hit, titles) +
      MEANING_WEIGHT * (closeness.get(id) ?? 0);
    return { ...hit, score: own + (fits.get(fileOfPart(path)) ?? 0) };
  });
  return { pages: pages.sort((a, b) => b.score - a.score), topic };
}

/** How fully a question spells one of a page's headings, from 0 to 1. A heading of one word says little. */
function headingFit({ terms }: Hit, { query }: Search): number {
  const fits = terms.keys.split("\n").map((heading) => {
    const words = listOf(heading).filter((term) =>
      !isStopWord(term) && !HEADING_FILLERS.has(term) && !/^\d/.test(term)
    );
    const asked = words.filter((term) => query.terms.has(term)).length;
    return asked && (asked / words.length) ** 2 * Math.min(asked / 2, 1);
  });
  return Math.max(...fits);
}

/** The certainty of the title that a page has, among those that a question asks for. */
function titleFit({ terms }: Hit, titles: [string, number][]): number {
  // The text of a PDF can have a space inside a word.
  const headings = terms.keys.replaceAll(" ", "").split("\n");
  const isTitle = (title: string): boolean => {
    const spelled = listOf(proseTerms(title)).join("");
    return headings.some((heading) => heading.split(spelled).slice(1).some((rest) => AFTER_TITLE.test(rest)));
  };
  return Math.max(0, ...titles.map(([title, certainty]) => isTitle(title) ? certainty : 0));
}

/** The condition that a page has these words in a heading. */
function headed(title: string): Condition {
  return ["id IN (SELECT rowid FROM terms WHERE terms MATCH ?)", `keys: "${proseTerms(title)}"`];
}

/** A snippet less the marks of headings and bold, and the rules of tables. */
function withoutMarkup(snippet: string): string {
  return snippet.replace(/(?<=^| )#{1,6} |(?<!\*)\*\*(?!\*)/g, "").replace(/\|(?:-{3,}\|)+ ?/g, "");
}
