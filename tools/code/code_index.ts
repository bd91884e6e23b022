import * as z from "zod";
import { plural } from "#base/format.ts";
import { type Context, defineTool, inputFolder } from "#sdk";
import { embed } from "#engines/search/meaning.ts";
import { withNotice } from "#engines/search/notice.ts";
import { indexFor, needs, parseInBackground, type Settings } from "./settings.ts";

const MAX_SKIPPED = 20;

export const codeIndex = defineTool({
  name: "code_index",
  description: "See what code is indexed and skipped. The other code tools index by themselves.",
  effect: "reads",
  input: { path: inputFolder().optional(), rebuild: z.boolean().optional() },
  positional: ["path"],
  needs,
  async run({ path, rebuild }, context: Context<Settings>) {
    const { collection } = await indexFor(path, context);
    if (rebuild) collection.database.discard();
    return collection.use(context, async ({ changed, pending }) => {
      await parseInBackground(collection, changed, context);
      const coverage = await embed(collection, context, "whole");
      const { folders: [folder], size, database, skipped } = collection;
      return {
        folder,
        files: size,
        chunks: database.value<number>("SELECT total(json_array_length(json, '$.chunks')) FROM facts")!,
        ...coverage,
        unchanged: Math.max(size - changed, 0),
        pending,
        skipped: skipped.slice(0, MAX_SKIPPED),
        skipped_count: skipped.length,
        notice: collection.noticeWith(coverage.notice),
      };
    });
  },
  render: (data) =>
    withNotice([
      `${data.folder}: ${plural(data.files, "file")} (${data.unchanged} unchanged) in ${plural(data.chunks, "chunk")}`,
      data.embedded > 0 && !data.notice && `${plural(data.embedded, "passage")} embedded`,
      data.skipped_count > 0 &&
      `Skipped ${data.skipped_count}, in whole or in part${data.skipped_count > MAX_SKIPPED ? ", such as" : ""}:`,
      ...data.skipped.map(({ path, reason }) => `  ${path}: ${reason}`),
    ], data),
});
