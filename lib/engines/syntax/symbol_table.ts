import type { SourceSymbol } from "./model.ts";

// The fields that every symbol has are stored by their position, which halves the text.
const COLUMNS = ["name", "index", "kind", "lead", "start", "line", "end", "signature"] as const;

/**
 * The symbols of a file, kept as text with a line of JSON for each. A search for references opens thousands of files and
 * needs two or three symbols of each, so a symbol becomes an object only when it is asked for.
 */
export class SymbolTable {
  #lines: string[] | undefined;
  #decoded = new Map<number, SourceSymbol>();
  #byName = new Map<string, SourceSymbol[]>();

  /** `text` is what `encode` returned. */
  constructor(private text: string) {}

  static encode(symbols: SourceSymbol[]): string {
    return symbols.map((symbol) => `\n${JSON.stringify(pack(symbol))}`).join("");
  }

  /** The symbol with an index. It is the same object each time. */
  at(index: number | undefined): SourceSymbol | undefined {
    if (index === undefined) return undefined;
    if (!this.#decoded.has(index)) this.#decoded.set(index, unpack(JSON.parse(this.#allLines()[index])));
    return this.#decoded.get(index);
  }

  /** The symbols that have a name, at any depth. */
  named(name: string): SourceSymbol[] {
    let found = this.#byName.get(name);
    if (found) return found;
    this.#byName.set(name, found = []);
    const start = `\n[${JSON.stringify(name)},`;
    for (let at = this.text.indexOf(start); at >= 0; at = this.text.indexOf(start, at + 1)) {
      const number = this.text.slice(at + start.length, this.text.indexOf(",", at + start.length));
      found.push(this.at(Number(number))!);
    }
    return found;
  }

  /** Every symbol, in the order written. */
  all(): SourceSymbol[] {
    return this.#allLines().map((_, index) => this.at(index)!);
  }

  #allLines(): string[] {
    return this.#lines ??= this.text.split("\n").slice(1);
  }
}

function pack(symbol: SourceSymbol): unknown[] {
  const rest: Partial<SourceSymbol> = { ...symbol };
  for (const column of COLUMNS) rest[column] = undefined;
  return [...COLUMNS.map((column) => symbol[column]), rest];
}

function unpack(values: unknown[]): SourceSymbol {
  const symbol = values.at(-1) as Record<string, unknown>;
  COLUMNS.forEach((column, position) => symbol[column] = values[position]);
  return symbol as unknown as SourceSymbol;
}
