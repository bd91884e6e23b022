import * as z from "zod";
import { plural } from "#base/format.ts";
import { type Context, defineTool, inputFolder, pageOf, paging } from "#sdk";
import { searchByMeaning } from "#engines/search/meaning.ts";
import { withNotice } from "#engines/search/notice.ts";
import { describeMissing, type Missing } from "./missing.ts";
import type { Result } from "./search.ts";
import { needs, type Settings, withSources } from "./settings.ts";

interface Found {
  folder: string;
  results: Result[];
  next_offset?: number;
  /** How many files match at all. */
  matching_files?: number;
  /** The query, if it is a symbol. */
  symbol?: string;
  missing?: Missing;
  notice?: string;
}

// The best few get their code, and the rest two lines of it.
const SHOWN_WHOLE = 5;

export const codeSearch = defineTool({
  name: "code_search",
  description: `Find code by a question ("where do we retry uploads?") or a symbol, when you lack exact text to grep ` +
    "for. Returns the best snippets.",
  effect: "reads",
  input: {
    query: z.string().trim().min(1).max(10_000),
    path: inputFolder("Default: the project").optional(),
    glob: z.string().max(1_000).describe("Like *.go or !test/**").optional(),
    ...paging(10, 100),
  },
  positional: ["query..."],
  paged: "results",
  needs,
  async run(input, context: Context<Settings>) {
    const [{ Search }, { absenceOf }] = await Promise.all([import("./search.ts"), import("./absence.ts")]);
    return withSources(input.path, context, async (sources, folder): Promise<Found> => {
      const { collection } = sources;
      const search = new Search(sources, folder, input);
      const { question, conditions } = search;
      const absence = absenceOf(question, sources);
      if (absence?.isIdentifier) {
        return { folder, results: [], missing: absence.missing, notice: collection.noticeWith(absence.notice) };
      }
      const byMeaning = await searchByMeaning(collection, { text: question.text, conditions }, context);
      const { items, next_offset } = pageOf(search.best(byMeaning, (input.offset ?? 0) + input.limit), input);
      return {
        folder,
        results: items.map((hit) => search.show(hit)),
        next_offset,
        matching_files: search.matchingFiles,
        symbol: question.isSymbol ? question.symbols.join(".") : undefined,
        missing: absence?.missing,
        notice: collection.noticeWith(byMeaning.notice),
      };
    });
  },
  render: (data, _input, view) =>
    withNotice([
      data.missing && describeMissing(data.missing),
      ...data.results.map((result, rank) => show({ ...result, path: view.path(result.path) }, rank < SHOWN_WHOLE)),
      data.results.length > 0 && leftOut(data),
      data.results.length === 0 && !data.missing &&
      `Nothing in ${data.folder} matches. Try other words, or another path.`,
    ], data),
});

/** Ranked results are a selection, and a reader must not take them for every use. */
function leftOut({ results, symbol, matching_files = 0 }: Found): string | false {
  if (symbol) return `[Best matches only, so uses may be left out. code_references lists every use of ${symbol}]`;
  const others = matching_files - new Set(results.map(({ path }) => path)).size;
  return others > 0 &&
    `[Left out: weaker matches in ${plural(others, "more file")}. code_references lists every use of a symbol]`;
}

function show({ path, start_line, end_line, symbol, snippet_line, snippet }: Result, isWhole: boolean): string {
  const heading = `${path}:${start_line}-${end_line}${symbol ? ` ${symbol}` : ""}`;
  const lines = snippet.split("\n").map((text, index) => ({ text, line: snippet_line + index })).filter(({ text }) =>
    text
  );
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)));
  return [heading, ...lines.slice(0, isWhole ? undefined : 2).map(({ text, line }) => `${line} ${text.slice(indent)}`)]
    .join("\n");
}
