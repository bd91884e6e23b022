import { type Candidate, Keywords } from "#engines/search/keywords.ts";
import { listOf, proseTerms } from "#engines/search/terms.ts";
import type { Notes } from "./notes.ts";
import type { Spelling } from "./spellings.ts";

const MAX_TEMPLATES = 100;
/** A shorter line, such as "Action items", is a label for what the writer put under it. */
const MIN_BOILERPLATE_TERMS = 3;

/**
 * The keyword index as one query sees it. A note's other spellings of a word read as the word that was typed, and the
 * lines that it has from a template read as empty, so ranking and excerpts need to know of neither.
 */
export class QueryKeywords extends Keywords {
  #asTyped: Keywords;
  #boilerplate = new Set<string>();
  #templates = new Set<number>();
  #used = new Map<number, Spelling[]>();

  constructor(notes: Notes, private spellings: Spelling[], hidesBoilerplate: boolean) {
    super(notes.collection);
    this.#asTyped = new Keywords(notes.collection);
    if (!hidesBoilerplate) return;
    this.#templates = new Set(notes.labelled("kind", "template").map(({ id }) => id));
    for (const { id, body } of super.load([...this.#templates].slice(0, MAX_TEMPLATES))) {
      // A note shares a template's properties because they are true of it.
      const lines = body.split("\n").slice(notes.get(id).headLines);
      for (const line of lines) if (listOf(line).length >= MIN_BOILERPLATE_TERMS) this.#boilerplate.add(line);
    }
  }

  /** A note's lines, with those that it has from a template emptied. */
  ownLines(id: number, lines: string[]): string[] {
    return this.#boilerplate.size ? lines.map((line) => this.#isBoilerplate(id, proseTerms(line)) ? "" : line) : lines;
  }

  #isBoilerplate(id: number, line: string): boolean {
    return this.#boilerplate.has(line) && !this.#templates.has(id);
  }

  /** The spellings that a loaded note has in place of what was typed. */
  spellingsIn(id: number): Spelling[] {
    return this.#used.get(id) ?? [];
  }

  /** A word that some notes have as typed is no less rare for what else it might be. */
  override rarity(term: string): number {
    return this.#asTyped.count(term) > 0 ? this.#asTyped.rarity(term) : super.rarity(term);
  }

  protected override formsOf(term: string): string[] {
    const others = this.spellings.filter(({ asked }) => asked.split(" ").includes(term));
    return [term, ...others.map(({ written }) => written)];
  }

  override load(ids: Iterable<number>): Candidate[] {
    return super.load(ids).map((candidate) => this.#respelled(this.#withoutBoilerplate(candidate)));
  }

  #withoutBoilerplate(note: Candidate): Candidate {
    if (this.#boilerplate.size === 0) return note;
    return {
      ...note,
      body: note.body.split("\n").map((line) => this.#isBoilerplate(note.id, line) ? " " : line).join("\n"),
    };
  }

  #respelled(note: Candidate): Candidate {
    const used = this.spellings.filter(({ asked, written }) => !holds(note, asked) && holds(note, written));
    this.#used.set(note.id, used);
    const respell = (terms: string): string =>
      used.reduce((text, { asked, written }) => text.replaceAll(` ${written} `, ` ${asked} `), terms);
    return { ...note, title: respell(note.title), keys: respell(note.keys), body: respell(note.body) };
  }
}

/** Whether a note has a term, or a run of terms. */
export function holds({ title, keys, body }: Candidate, terms: string): boolean {
  return [title, keys, body].some((text) => text.includes(` ${terms.trim()} `));
}
