import { isDeepStrictEqual } from "node:util";
import { MASK } from "#base/secrets/marks.ts";
import { unmasked } from "#base/secrets/write_back.ts";
import { combined, findDuplicate, savePattern } from "../patterns/records.ts";
import type { Connection } from "../store/connection.ts";
import { refuseCycles, setDependencies } from "../tasks/dependencies.ts";
import { type Note, saveTask, storedTask } from "../tasks/records.ts";
import type { ImportedPattern, ImportedTask } from "./document.ts";

/** What an import did with the records of one kind. */
export interface Tally {
  added: number;
  updated: number;
  unchanged: number;
}

/** Adds the new tasks. For a task that already exists, the later state wins and the notes of both are kept. */
export function mergeTasks(store: Connection, tasks: ImportedTask[]): Tally {
  const tally = { added: 0, updated: 0, unchanged: 0 };
  const now = new Date().toISOString();
  const idHere = new Map<number | undefined, number>();
  const taken: [id: number, dependencies: number[]][] = [];
  for (const [task, freeId] of withFreeIds(store, "tasks", tasks)) {
    const [knownId] = store.column<number>("SELECT id FROM tasks WHERE uid = ?", task.uid);
    const known = knownId === undefined ? undefined : storedTask(store, knownId);
    const { created = task.updated ?? now, updated = created } = task;
    const wins = !known || (task.updated ?? "") > known.updated;
    const notes = unseenNotes(task.notes, known?.notes ?? []);
    const title = unmasked(task.title, known?.title);
    const state = wins
      ? { ...task, title, id: knownId ?? freeId, package: task.package || null, created, updated }
      : known;
    const id = wins || notes.length ? saveTask(store, state, notes) : knownId;
    tally[!known ? "added" : wins || notes.length ? "updated" : "unchanged"]++;
    idHere.set(task.id, id);
    if (wins) taken.push([id, task.depends_on]);
  }
  for (const [id, others] of taken) setDependencies(store, id, others.map((other) => idHere.get(other)!));
  refuseCycles(store, taken.map(([id]) => id));
  return tally;
}

/** Adds the new patterns, and merges each of the others into its duplicate. */
export function mergePatterns(store: Connection, patterns: ImportedPattern[]): Tally {
  const tally = { added: 0, updated: 0, unchanged: 0 };
  const now = new Date().toISOString();
  for (const [pattern, id] of withFreeIds(store, "patterns", patterns)) {
    const { first_seen = pattern.last_seen ?? now, last_seen = first_seen, uid = crypto.randomUUID() } = pattern;
    const blanks = { package: pattern.package || null, auto_fix: pattern.auto_fix || null };
    const told = { ...pattern, ...blanks, id, uid, first_seen, last_seen };
    const known = findDuplicate(store, told);
    if (!known) {
      savePattern(store, told);
      tally.added++;
      continue;
    }
    const isLater = (pattern.last_seen ?? "") > known.last_seen;
    const joined = isLater ? combined(known, told) : combined(told, known);
    // The higher count is used, not the sum. Otherwise each import would count the same occurrences again.
    const merged = { ...known, ...joined, times_seen: Math.max(known.times_seen, told.times_seen) };
    const comparable = (each: typeof known): object => ({
      ...each,
      earlier_corrections: new Set(each.earlier_corrections),
    });
    const isSame = (uid === known.uid && last_seen === known.last_seen) ||
      isDeepStrictEqual(comparable(merged), comparable(known));
    if (!isSame) savePattern(store, merged);
    tally[isSame ? "unchanged" : "updated"]++;
  }
  return tally;
}

/** Keeps each record's id if it is free here. Those records come first, so that a new id cannot take one of theirs. */
function withFreeIds<Item extends { id?: number }>(
  store: Connection,
  table: "tasks" | "patterns",
  items: Item[],
): [Item, number | undefined][] {
  const used = new Set(store.column<number>(`SELECT id FROM ${table}`));
  const paired = items.map((item): [Item, number | undefined] => {
    if (item.id === undefined || used.has(item.id)) return [item, undefined];
    used.add(item.id);
    return [item, item.id];
  });
  return [...paired.filter(([, id]) => id), ...paired.filter(([, id]) => !id)];
}

function unseenNotes(notes: Note[], known: Note[]): Note[] {
  const seen = new Set(known.flatMap(({ date, text }) => [date, date + text]));
  // A printed export has its secrets masked. A masked note is still the same as the stored note of that date.
  return notes.filter(({ date, text }) => !seen.has(text.includes(MASK) ? date : date + text));
}
