import { ToolError } from "#base/errors.ts";
import { isInside } from "#base/paths.ts";
import type { Context } from "#sdk";
import type { Collection } from "#engines/search/collection.ts";
import type { MeaningSettings } from "#engines/search/meaning.ts";
import type { Sources } from "./sources.ts";

export interface Settings {
  /** The folder searched by default, if it lies in the roots. */
  project?: string;
  roots: string[];
  /** Whether there is, or a caller could name, any code. */
  hasCode: boolean;
  meaning?: MeaningSettings;
}

/** The task that the toolset's `backgroundStep` gets when files are waiting to be parsed. */
export interface ParsingTask {
  parse: string[];
}

const PARSE_AHEAD_FROM_FILES = 500;

/** How many files each collection has indexed since it was last parsed ahead. */
const newlyIndexed = new WeakMap<Collection, number>();

/** Every tool's `needs`. */
export function needs({ hasCode }: Settings): string | undefined {
  return hasCode ? undefined : "--project DIR, or --root DIR";
}

/** Brings the index of a folder up to date, and runs `work` on its sources. */
export async function withSources<Result>(
  path: string | undefined,
  context: Context<Settings>,
  work: (sources: Sources, folder: string) => Result | Promise<Result>,
): Promise<Result> {
  const [{ folder, collection }, { Sources }] = await Promise.all([indexFor(path, context), import("./sources.ts")]);
  return collection.use(context, async ({ changed }) => {
    const result = await work(await Sources.of(collection, context), folder);
    await parseInBackground(collection, changed, context);
    return result;
  });
}

/** Has the server parse ahead after many files have been indexed. A few are parsed faster than a sandbox starts. */
export async function parseInBackground(collection: Collection, changed: number, context: Context): Promise<void> {
  const count = (newlyIndexed.get(collection) ?? 0) + changed;
  // Parsing waits for indexing to end, or the two would compete for the processor and memory.
  const isDue = count >= PARSE_AHEAD_FROM_FILES && collection.isWhole;
  newlyIndexed.set(collection, isDue ? 0 : count);
  if (isDue) await context.inBackground({ parse: collection.folders } satisfies ParsingTask);
}

/** The folder that a call means, and the index that covers it. A repository's folders share one. */
export async function indexFor(
  path: string | undefined,
  context: Context<Settings>,
): Promise<{ folder: string; collection: Collection }> {
  const { project } = context.settings;
  const folder = path ?? project;
  if (!folder) {
    throw new ToolError(
      "invalid_input",
      "There is no project to search",
      `Give "path", or start toolbox with --project DIR`,
    );
  }
  const [{ Collection }, { isReached }, { CODE }] = await Promise.all([
    import("#engines/search/collection.ts"),
    import("./files.ts"),
    import("./format.ts"),
  ]);
  const root = project && isInside(folder, project) && isReached(folder, project, context) ? project : folder;
  return { folder, collection: Collection.of(CODE, [root], context) };
}
