import * as z from "zod";
import { type Context, defineTool, inputFolder, pageOf, paging } from "#sdk";
import { searchByMeaning } from "#engines/search/meaning.ts";
import { withNotice } from "#engines/search/notice.ts";
import type { Result } from "./search.ts";
import { indexFor, needs, type Settings } from "./settings.ts";

// The best few get their code, and the rest two lines of it.
const SHOWN_WHOLE = 5;

export const codeSearch = defineTool({
  name: "code_search",
  description: `Find code by a question ("where do we retry uploads?") or a symbol, in any language. Returns ranked ` +
    "snippets with line ranges, definitions first. Use it when you lack the exact text to grep for. Indexes by itself.",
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
    const [{ folder, collection }, { Search }] = await Promise.all([
      indexFor(input.path, context),
      import("./search.ts"),
    ]);
    return collection.use(context, async () => {
      const search = new Search(collection, folder, input);
      const { near, notice } = await searchByMeaning(collection, {
        text: search.question.text,
        conditions: search.conditions,
      }, context);
      const { items, next_offset } = pageOf(search.best(near), input);
      return {
        folder,
        results: items.map((hit) => search.show(hit)),
        next_offset,
        notice: collection.noticeWith(notice),
      };
    });
  },
  render: (data) =>
    withNotice([
      ...data.results.map((result, rank) => show(result, rank < SHOWN_WHOLE)),
      data.results.length === 0 && `Nothing in ${data.folder} matches. Try other words, or another path.`,
    ], data),
});

function show({ path, start_line, end_line, symbol, snippet_line, snippet }: Result, isWhole: boolean): string {
  const heading = `${path}:${start_line}-${end_line}${symbol ? ` ${symbol}` : ""}`;
  const lines = snippet.split("\n").map((text, index) => ({ text, line: snippet_line + index })).filter(({ text }) =>
    text
  );
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)));
  return [heading, ...lines.slice(0, isWhole ? undefined : 2).map(({ text, line }) => `${line} ${text.slice(indent)}`)]
    .join("\n");
}
