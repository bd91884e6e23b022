import * as z from "zod";
import { isInside, realPath } from "#base/paths.ts";
import { checkThat, defineToolset } from "#sdk";
import {
  builtInMeaning,
  checkMeaning,
  configureMeaning,
  type EmbeddingTask,
  embedInBackground,
  meaningGrant,
  meaningSections,
} from "#engines/search/meaning.ts";
import type { Batch } from "#engines/search/preparing.ts";
import { codeIndex } from "./code_index.ts";
import { codeOutline } from "./code_outline.ts";
import { codeReferences } from "./code_references.ts";
import { codeSearch } from "./code_search.ts";
import { indexFor, type ParsingTask, type Settings } from "./settings.ts";

export const code = defineToolset({
  name: "code",
  summary: "Ranked code search, outlines and references.",
  content: "prose",
  on: "default",
  sections: {
    ...meaningSections,
    code: z.strictObject({
      meaning: z.boolean().optional().describe("Also searches by meaning, with the built-in model; false by default"),
    }).optional(),
  },
  configure(config, host): Settings {
    const { roots } = host;
    const project = roots.some((root) => host.project && isInside(host.project, root)) ? host.project : undefined;
    const temporary = ["/tmp", host.env("TMPDIR") ?? "/tmp"].map(realPath);
    const hasCode = project !== undefined || host.commandLine || roots.some((root) => !temporary.includes(root));
    const builtIn = config.code?.meaning ? builtInMeaning(host, "toolbox code-index") : undefined;
    return { project, roots, hasCode, meaning: configureMeaning(config, host) ?? builtIn };
  },
  grant: ({ roots, meaning }) => ({
    read: [...roots, ...meaningGrant(meaning).read],
    net: meaningGrant(meaning).net,
    // Only a folder on a local file system can be watched.
    sys: ["statfs"],
  }),
  tools: [codeSearch, codeOutline, codeReferences, codeIndex],
  smallHeap: true,
  threadWork: {
    prepareFiles: async (batch: Batch) =>
      (await import("#engines/search/preparing.ts")).prepareBatch((await import("./format.ts")).CODE, batch),
  },
  async backgroundStep(task, context) {
    const [{ Collection }, { CODE }] = await Promise.all([
      import("#engines/search/collection.ts"),
      import("./format.ts"),
    ]);
    const { parse } = task as Partial<ParsingTask>;
    if (parse) return (await import("./sources.ts")).parseStep(Collection.of(CODE, parse, context), context);
    return embedInBackground(Collection.of(CODE, (task as EmbeddingTask).embed, context), context);
  },
  async check(context) {
    const open = async (): Promise<string> => {
      const { folder, collection: { database } } = await indexFor(undefined, context);
      return database.mending(() =>
        `${database.value("SELECT documents FROM state")} files of ${folder} are indexed so far`
      );
    };
    return [...context.settings.project ? [await checkThat("index", open)] : [], ...await checkMeaning(context)];
  },
});
