import { isStopWord } from "#engines/search/query.ts";
import { namesOf } from "./links.ts";
import { fileKey, nameKey } from "./note/links.ts";
import type { Listed, Notes } from "./notes.ts";

const CAPITALISED = /(?<![\p{L}\p{N}])(?:@[\w.-]*\w|\p{Lu}[\p{L}-]+(?: \p{Lu}[\p{L}-]+){0,4})/gu;

/** The people who have a note, by every name that they go by. */
export class People {
  #byName = new Map<string, Set<Listed>>();
  #byFirstName = new Map<string, Set<Listed>>();

  constructor(private notes: Notes) {
    const add = (names: Map<string, Set<Listed>>, key: string, person: Listed): unknown =>
      names.set(key, (names.get(key) ?? new Set<Listed>()).add(person));
    for (const person of notes.labelled("kind", "person")) {
      for (const key of [fileKey(person.path), ...namesOf(person).map(nameKey)]) add(this.#byName, key, person);
      add(this.#byFirstName, nameKey(person.title.split(" ")[0]), person);
    }
  }

  /** Everyone whom a whole name, or else a first name, may mean. */
  called(name: string): Listed[] {
    return [...this.#byName.get(nameKey(name)) ?? this.#byFirstName.get(nameKey(name)) ?? []];
  }

  /** The note for a name or link that is known to mean someone. */
  noteOf(name: string, from: Listed): Listed | undefined {
    const called = this.called(name);
    return called.length === 1 ? called[0] : this.notes.follow(name, from);
  }

  /** Those whom a line names without a link. A first name that several share names nobody. */
  namedIn(line: string): Listed[] {
    return (line.match(CAPITALISED) ?? []).flatMap((run) => {
      const words = run.split(" ");
      const found: Listed[] = [];
      for (let start = 0; start < words.length; start++) {
        const length = [3, 2, 1].find((count) => this.called(words.slice(start, start + count).join(" ")).length === 1);
        if (!length) continue;
        const name = words.slice(start, start += length).join(" ");
        if (!isStopWord(name.toLowerCase())) found.push(...this.called(name));
        start--;
      }
      return found;
    });
  }
}
