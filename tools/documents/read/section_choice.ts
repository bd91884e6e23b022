import { ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { suggest } from "#base/nearest.ts";
import { parsePages } from "#sdk/pages.ts";
import type { Section } from "#engines/document/model.ts";

const PAGE_RANGES = /^([\d\s,;–—-]+|all)$/i;

/** The sheets, slides or chapters that `pages` asks for, by their numbers or their names. */
export class SectionChoice {
  #names: string[] = [];
  #wanted: string[];
  #numbers: number[] | undefined;
  #fault: unknown;

  constructor(private pages: string, private file: string) {
    this.#wanted = pages.toLowerCase().split(",").map((name) => name.trim());
  }

  includes({ number, name = "", count }: { number: number; name?: string; count: number }): boolean {
    this.#names.push(name);
    const numbers = this.#numbers ??= this.#parse(count);
    if (numbers.length > 0) return numbers.includes(number);
    return [this.pages.toLowerCase(), ...this.#wanted].includes(name.trim().toLowerCase());
  }

  /** A number past the last sheet may still be a sheet's name, such as 2024. */
  #parse(count: number): number[] {
    try {
      return PAGE_RANGES.test(this.pages) ? parsePages(this.pages, count, this.file) : [];
    } catch (error) {
      this.#fault = error;
      return [];
    }
  }

  /** Refuses a choice that named something which the file does not have. */
  requireFound(sections: Section[]): void {
    if (sections.some(({ kind }) => kind === "flow")) {
      const happened = `${this.file} has no fixed pages`;
      throw new ToolError("invalid_input", happened, `Leave "pages" out, and find a part with "query"`);
    }
    const known = this.#names.map((name) => name.trim().toLowerCase());
    if (this.#numbers?.length || known.includes(this.pages.toLowerCase())) return;
    const missing = this.#wanted.find((name) => !known.includes(name));
    if (missing === undefined) return;
    const names = this.#names.filter(Boolean);
    const remedy = names.length > 0
      ? suggest(missing, names)
      : `Choose among its ${plural(known.length, "part")} by number`;
    throw this.#fault ?? new ToolError("not_found", `${this.file} has nothing named "${missing}"`, remedy);
  }
}
