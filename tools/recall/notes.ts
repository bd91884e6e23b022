import { basename, dirname, join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { nearest } from "#base/nearest.ts";
import { absolutePath, isInside } from "#base/paths.ts";
import { secretRefusal } from "#base/secrets/files.ts";
import type { Context } from "#sdk";
import type { Collection } from "#engines/search/collection.ts";
import { allOf, type Condition } from "#engines/search/keywords.ts";
import { WHOLE_FILES } from "#engines/search/parts.ts";
import { fold } from "#engines/search/terms.ts";
import { collectionOf } from "./documents/format.ts";
import { type Facts, isAside } from "./format.ts";
import { dayOf } from "./note/dates.ts";
import { fileKey, nameKey, NOTE_EXTENSION } from "./note/links.ts";
import { type Note, parseNote } from "./note/parse.ts";
import type { Settings } from "./settings.ts";

/** A note as the index knows it. */
export interface Listed extends Facts {
  id: number;
  path: string;
  /** The day that the note gives itself, as YYYY-MM-DD. */
  date?: string;
  /** The day of its file's last change. */
  changed: string;
}

/** What a note can be looked up by. */
export type Label = "name" | "tag" | "link" | "kind" | "number" | "changes" | "property" | "task";

const MAX_CHOICES = 20;
const MAX_COMPLETIONS = 100;

/** One call's view of the notes, which finds them by name. */
export class Notes {
  #byId = new Map<number, Listed>();
  #byLabel = new Map<string, Listed[]>();

  private constructor(readonly collection: Collection, readonly context: Context<Settings>) {}

  /** Brings the index up to date and runs `work`. The result has a `notice` if it may be incomplete. */
  static use<Result extends object>(
    context: Context<Settings>,
    work: (notes: Notes) => Result | Promise<Result>,
  ): Promise<Result & { notice?: string }> {
    const { folders } = context.settings;
    const secret = folders.find(context.isSecret);
    if (secret) throw secretRefusal(secret);
    const collection = collectionOf(context);
    return collection.use(context, async () => {
      const result = await work(new Notes(collection, context));
      return { ...result, notice: collection.noticeWith((result as { notice?: string }).notice) };
    });
  }

  get(id: number): Listed {
    if (!this.#byId.has(id)) {
      const sql = "SELECT path, date, modified, json FROM documents JOIN facts USING (id) WHERE id = ?";
      const row = this.collection.database.get<{ path: string; date?: string; modified: number; json: string }>(
        sql,
        id,
      );
      if (!row) throw new ToolError("unavailable", "A note changed while it was being read", "Call again");
      const { path, date, modified, json } = row;
      this.#byId.set(id, {
        id,
        path,
        date: date ?? undefined,
        changed: dayOf(new Date(modified)),
        ...JSON.parse(json),
      });
    }
    return this.#byId.get(id)!;
  }

  /** The ids of the notes that meet all the conditions, in the order of an SQL expression. */
  where(conditions: Condition[], order = "path"): number[] {
    const [where, ...values] = allOf([["length NOT NULL"], WHOLE_FILES, ...conditions]);
    const sql = `SELECT id FROM documents WHERE ${where} ORDER BY ${order}`;
    return this.collection.database.column<number>(sql, ...values);
  }

  labelled(label: Label, value: string): Listed[] {
    const key = `${label} ${value}`;
    if (!this.#byLabel.has(key)) this.#byLabel.set(key, this.where([having(label, value)]).map((id) => this.get(id)));
    return this.#byLabel.get(key)!;
  }

  /** Reads a note's file. */
  parse({ path }: Listed): Note {
    return parseNote(path, this.collection.textOf(path), this.collection.folders);
  }

  /** The notes that a name fits best: by path, else by file name, else by title or alias. */
  named(name: string, from?: Listed): Listed[] {
    const last = fileKey(name);
    const fitting = [...new Set([...this.labelled("name", last), ...this.labelled("name", nameKey(name))])];
    const wanted = pathKey(name);
    const starts = [...from ? [dirname(from.path)] : [], ...name.includes("/") ? this.collection.folders : []];
    const places = [...starts.map((start) => join(start, name)), name].map(pathKey);
    const tail = `/${wanted.replace(/^(\.{0,2}\/)+/, "")}`;
    const keysOf = ({ path }: Listed): string[] => [pathKey(path), pathKey(path).replace(/\/(readme|_?index)$/, "")];
    const tests: ((note: Listed) => boolean)[] = [
      ({ path }) => path === name,
      ...places.map((place) => (note: Listed) => keysOf(note).includes(place)),
      (note) => !isAside(note) && keysOf(note).some((key) => key.endsWith(tail)),
      (note) =>
        !isAside(note) &&
        (!name.includes("/") || [note.title, ...note.aliases].map(nameKey).includes(nameKey(name))),
      // A note that has moved keeps its file name, unless that name says nothing.
      () => !name.includes("/") || from !== undefined && !/^(readme|index)$/.test(last),
    ];
    for (const test of tests) {
      const found = fitting.filter(test);
      const exact = found.filter(({ path }) => basename(path) === basename(name));
      if (found.length) return exact.length ? exact : found;
    }
    return [];
  }

  /** Where a link leads. Of several notes, it is the nearest. */
  follow(target: string, from: Listed): Listed | undefined {
    return nearestTo(from, this.named(target, from))[0];
  }

  /** The note that a caller means, if there is one. A name that fits several is an error that lists them. */
  find(typed: string): Listed | undefined {
    const name = /^file:\/\//.test(typed) ? absolutePath(typed) : typed.replace(/^~(?=\/)/, this.context.settings.home);
    const whole = this.named(name);
    return onlyOne(typed, whole.length ? whole : this.named(bareName(name)));
  }

  /** As `find`, but there must be a note. */
  require(typed: string): Listed {
    const note = this.find(typed);
    if (!note) throw this.missing(typed);
    return note;
  }

  /** The error for a name that fits no note. */
  missing(typed: string): ToolError {
    const skipped = this.collection.skipped.find(({ path }) => fileKey(path) === fileKey(typed));
    if (skipped) return new ToolError("not_found", `${skipped.path} is skipped: ${skipped.reason}`, "Fix the file");
    const remedy = this.collection.notice ??
      this.similar(typed).map((title) => `Did you mean "${title}"? `).slice(0, 1).join("") + "Search with recall";
    return new ToolError("not_found", `No note is called "${typed}"`, remedy);
  }

  /** The titles of the notes whose names are most like this one. */
  similar(typed: string): string[] {
    const sql = "SELECT DISTINCT value FROM labels WHERE kind = 'name'";
    const names = this.collection.database.column<string>(sql);
    return [...new Set(nearest(fileKey(bareName(typed)), names).map((name) => this.labelled("name", name)[0].title))];
  }

  /** The short paths of some notes that have this text in a name. */
  completions(typed: string): string[] {
    const ids = this.where([["id IN (SELECT id FROM labels WHERE kind = 'name' AND instr(value, ?))", fileKey(typed)]]);
    return ids.slice(0, MAX_COMPLETIONS).map((id) => this.shortPath(this.get(id).path));
  }

  /** A path from its notes folder on. */
  shortPath(path: string): string {
    return path.slice(this.collection.folders.find((folder) => isInside(path, folder))!.length + 1);
  }
}

/** The note that a name fits, if any. Several are an error that lists them. */
export function onlyOne<Found extends { path: string }>(typed: string, found: Found[]): Found | undefined {
  if (found.length <= 1) return found[0];
  const paths = found.slice(0, MAX_CHOICES).map(({ path }) => path).join(", ") +
    (found.length > MAX_CHOICES ? ", …" : "");
  throw new ToolError(
    "invalid_input",
    `"${typed}" fits ${plural(found.length, "note")}: ${paths}`,
    "Give one of these paths",
  );
}

/** The condition that a note has a label. */
export function having(label: Label, value: string): Condition {
  return ["id IN (SELECT id FROM labels WHERE kind = ? AND value = ?)", label, value];
}

/** Those of some notes that share the most folders with another, the least deep first. */
export function nearestTo(from: Listed, notes: Listed[]): Listed[] {
  if (notes.length <= 1) return notes;
  for (let folder = dirname(from.path);; folder = dirname(folder)) {
    const beside = notes.filter(({ path }) => dirname(path) === folder);
    const inside = beside.length ? beside : notes.filter(({ path }) => isInside(path, folder));
    if (inside.length) return inside.toSorted((a, b) => a.path.split("/").length - b.path.split("/").length);
  }
}

/** A name without the brackets, heading and display text of a link. */
export function bareName(typed: string): string {
  return typed.replace(/^\s*!?\[\[|\]\]\s*$/g, "").replace(/(?<=.)[#|].*/s, "").trim();
}

function pathKey(path: string): string {
  return fold(path).replace(NOTE_EXTENSION, "").replace(/[-_\s]+/g, " ");
}
