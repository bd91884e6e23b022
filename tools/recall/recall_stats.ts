import { formatBytes, plural } from "#base/format.ts";
import { type Context, defineTool, offset } from "#sdk";
import { embed } from "#engines/search/meaning.ts";
import { joinNotices, withNotice } from "#engines/search/notice.ts";
import { needs, type Settings, withNotes } from "./settings.ts";

export const recallStats = defineTool({
  name: "recall_stats",
  description: "Count what recall has indexed, and list the files that it skipped and why.",
  effect: "reads",
  input: { offset },
  paged: "skipped",
  needs,
  run: ({ offset = 0 }, context: Context<Settings>) =>
    withNotes(context, async ({ collection }, { Library }) => {
      // In a shell there is no server to go on with the work.
      const patience = context.timeLeft() === Infinity ? "whole" : "brief";
      const library = new Library(collection, context);
      const unread = await library.catchUp(patience);
      const coverage = await embed(collection, context, patience);
      const { database, folders, skipped } = collection;
      return {
        folders,
        ...library.counts(),
        links: database.value<number>("SELECT total(json_array_length(json, '$.links')) FROM facts")!,
        decisions: database.value<number>("SELECT count(*) FROM labels WHERE kind = 'kind' AND value = 'decision'")!,
        index_bytes: database.bytes,
        skipped: skipped.slice(offset),
        ...coverage,
        notice: joinNotices(unread, coverage.notice),
      };
    }),
  render: (data) =>
    withNotice([
      `${plural(data.notes, "note")}${data.documents ? ` and ${plural(data.documents, "document")}` : ""} in ${
        data.folders.join(", ")
      }`,
      `${plural(data.links, "link")}, ${plural(data.decisions, "decision")}; the index takes ${
        formatBytes(data.index_bytes)
      }`,
      data.embedded > 0 && !data.notice && `${plural(data.embedded, "passage")} embedded`,
      data.not_english !== undefined &&
      `${plural(data.not_english, "passage")} not in English: keywords only, unless [embeddings] names a model`,
      data.skipped.length > 0 && "Skipped, in whole or in part:",
      ...data.skipped.map(({ path, reason }) => `  ${path}: ${reason}`),
    ], data),
});
