import { plural } from "#base/format.ts";
import { realPath } from "#base/paths.ts";
import { type Check, checkThat, type Context, defineToolset, type Resource } from "#sdk";
import {
  builtInMeaning,
  checkMeaning,
  configureMeaning,
  meaningGrant,
  meaningSections,
} from "#engines/search/meaning.ts";
import type { Batch } from "#engines/search/preparing.ts";
import { findSupersedes } from "./find_supersedes.ts";
import { getEntity } from "./get_entity.ts";
import { listDecisions } from "./list_decisions.ts";
import { listNotes } from "./list_notes.ts";
import { readNote } from "./read_note.ts";
import { recallTool } from "./recall.ts";
import { recallHistory } from "./recall_history.ts";
import { recallStats } from "./recall_stats.ts";
import { outermost, recallSection, type Settings, withNotes } from "./settings.ts";
import { traverseLinks } from "./traverse_links.ts";
import { whoWorksOn } from "./who_works_on.ts";
import { writeNote } from "./write_note.ts";

const noteResource: Resource<Settings> = {
  uri: "note://{name}",
  name: "note",
  description: "One of the user's notes, by path, file name, title or alias",
  mimeType: "text/markdown",
  tool: { ...readNote, render: ({ text }) => text },
  names: async (typed, context) =>
    (await withNotes(context, (notes) => ({ names: notes.completions(typed).map((name) => ({ name })) }))).names,
};

async function checkNotes(context: Context<Settings>): Promise<Check[]> {
  if (context.settings.folders.length === 0) return [];
  let warning: string | undefined;
  const check = await checkThat("notes", async () => {
    const { notes, documents, unread, skipped, notice } = await withNotes(
      context,
      ({ collection }, { Library }) => ({ ...new Library(collection, context).counts(), skipped: collection.skipped }),
    );
    if (notes + documents + unread === 0) warning = "Name a folder that holds notes or documents";
    if (skipped.length) warning = `${skipped.length} skipped: run "toolbox recall-stats" to see why`;
    warning = notice ?? warning;
    const indexed = `${plural(notes, "note")}${documents ? ` and ${plural(documents, "document")}` : ""} indexed`;
    return [indexed, unread > 0 && `${plural(unread, "document")} still to be read`, warning].filter(Boolean).join(
      ". ",
    );
  });
  return [warning ? { ...check, status: "warning" } : check, ...await checkMeaning(context)];
}

export const recall = defineToolset({
  name: "recall",
  summary: "Search the user's notes and documents: people, projects and decisions.",
  content: "prose",
  on: "default",
  sections: { recall: recallSection, ...meaningSections },
  configure(config, host): Settings {
    const named = [...config.recall?.notes ?? [], ...host.flags.notes];
    const folders = outermost(named);
    const builtIn = folders.length ? builtInMeaning(host, "toolbox recall-stats") : undefined;
    const meaning = configureMeaning(config, host) ?? builtIn;
    return {
      folders,
      home: realPath(host.env("HOME") ?? "/"),
      documents: config.recall?.documents ?? true,
      exclude: config.recall?.exclude ?? [],
      newNotesFolder: host.write && named.length ? realPath(named[0]) : undefined,
      meaning: config.recall?.meaning === false ? undefined : meaning,
    };
  },
  grant: ({ folders, meaning, newNotesFolder }) => ({
    read: [...folders, ...meaningGrant(meaning).read],
    write: newNotesFolder ? folders : [],
    net: meaningGrant(meaning).net,
    sys: folders.length ? ["statfs"] : [],
  }),
  tools: [
    recallTool,
    recallHistory,
    recallStats,
    readNote,
    listNotes,
    writeNote,
    getEntity,
    whoWorksOn,
    listDecisions,
    findSupersedes,
    traverseLinks,
  ],
  readRoots: ({ folders }) => folders,
  threadWork: {
    prepareFiles: async (batch: Batch) =>
      (await import("#engines/search/preparing.ts")).prepareBatch(
        (await import("./documents/format.ts")).NOTES_AND_DOCUMENTS,
        batch,
      ),
  },
  backgroundStep: async (task, context) => (await import("./background.ts")).step(task as object, context),
  check: checkNotes,
  resources: ({ folders }) => folders.length ? [noteResource] : [],
});
