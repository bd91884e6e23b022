/** Keeps the names from several files apart, by numbering those that an earlier file took. */
export class UniqueNames {
  #taken = new Set<string>();
  #copies = new Map<string, number>();

  /** The name that each of one file's names is to have. */
  claim(names: string[]): Map<string, string> {
    const own = new Set(names);
    return new Map([...own].map((name) => {
      let unique = name;
      while (this.#taken.has(unique) || (unique !== name && own.has(unique))) {
        this.#copies.set(name, (this.#copies.get(name) ?? 1) + 1);
        unique = `${name}_${this.#copies.get(name)}`;
      }
      this.#taken.add(unique);
      return [name, unique];
    }));
  }
}
