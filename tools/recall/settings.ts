import * as z from "zod";
import { isInside, realPath } from "#base/paths.ts";
import { configPaths, type Context } from "#sdk";
import type { MeaningSettings } from "#engines/search/meaning.ts";
import type * as Engine from "./engine.ts";

/** The `[recall]` section. */
export const recallSection = z.strictObject({
  notes: configPaths.optional().describe("Folders of notes and documents. --notes adds to them"),
  documents: z.boolean().optional().describe("False indexes notes only, and no PDFs, Office files or pictures"),
  exclude: z.array(z.string().trim().min(1)).optional().describe(`Globs to leave out, like "Archive/**"`),
  meaning: z.boolean().optional().describe("False searches by keywords only, and embeds nothing"),
}).optional();

export interface Settings {
  /** Real paths, none inside another. */
  folders: string[];
  /** What "~" stands for, which a sandbox cannot find out. */
  home: string;
  documents: boolean;
  /** Globs, from a notes folder on. */
  exclude: string[];
  /** The folder that was named first. It is set only if notes may be written. */
  newNotesFolder?: string;
  meaning?: MeaningSettings;
}

/** A name, a topic or a question. */
export const words: z.ZodString = z.string().trim().min(1).max(10_000);

/** The folders to index, for these as they were named. */
export function outermost(named: string[]): string[] {
  const folders = [...new Set(named.map(realPath))].sort();
  return folders.filter((folder) => !folders.some((other) => other !== folder && isInside(folder, other)));
}

/** Every tool's `needs`. */
export function needs({ folders }: Settings): string | undefined {
  return folders.length ? undefined : `--notes DIR, or "notes" under [recall]`;
}

/** Runs `work` on the notes as they are now. The index is loaded here, to keep it off the start-up path. */
export async function withNotes<Result extends object>(
  context: Context<Settings>,
  work: (notes: Engine.Notes, engine: typeof Engine) => Result | Promise<Result>,
): Promise<Result & { notice?: string }> {
  const engine = await import("./engine.ts");
  return engine.Notes.use(context, (notes) => work(notes, engine));
}
