import { containersOf, type Extent, isFunction, isType, type Kind } from "#engines/syntax/model.ts";

/** A run of lines, counted from 1, which is one definition where it can be. */
export interface Chunk {
  start: number;
  end: number;
  /** `line` is where each is defined, and `nested` marks a member of something else. */
  defines: { name: string; kind: Kind; line: number; nested?: boolean }[];
  /** The names of the definitions that it lies in. */
  within: string[];
}

const MAX_LINES = 70;
// From this length on, a chunk ends at the next empty line.
const LONG_LINES = 49;
// Variables that follow each other share a chunk of up to this length.
const MAX_LISTED_LINES = 9;
const LINE_OF_CODE = /^\s*(?!(end|fi|done)\s*$)[^\s)\]}]/;

/** Cuts a file around each definition that is not inside a function, with its comments, and long ones at empty lines. */
export function chunksOf(symbols: Extent[], lines: string[]): Chunk[] {
  const cuts = cutsAround(symbols, lines);
  const chunks: Chunk[] = [];
  lines.forEach((text, index) => {
    if (!text.trim()) return;
    const [line, last] = [index + 1, chunks.at(-1)];
    const length = last ? line - last.start : Infinity;
    const isFull = length >= MAX_LINES || length >= LONG_LINES && last!.end < index;
    if (isFull || cuts.has(line)) chunks.push({ start: line, end: line, defines: [], within: [] });
    else last!.end = line;
  });
  const byLine = symbols.toSorted((a, b) => a.line - b.line);
  let [next, open] = [0, [] as Extent[]];
  for (const chunk of chunks) {
    open = open.filter(({ end }) => end >= chunk.start);
    const around = open.at(-1);
    if (around) chunk.within = [...containersOf(symbols, around), around.name];
    for (; byLine[next]?.line <= chunk.end; next++) {
      const symbol = byLine[next];
      const { name, kind, line, owner, parent } = symbol;
      if (owner && chunk.defines.length === 0) chunk.within = containersOf(symbols, symbol);
      if (kind !== "impl") {
        chunk.defines.push({ name, kind, line, ...(owner || parent !== undefined) && { nested: true } });
      }
      if (kind !== "heading") open.push(symbol);
    }
  }
  return chunks;
}

/** The lines at which a chunk must start. */
function cutsAround(symbols: Extent[], lines: string[]): Set<number> {
  const cuts = new Set<number>();
  const isInFunction = ({ parent }: Extent): boolean =>
    parent !== undefined && (isFunction(symbols[parent].kind) || isInFunction(symbols[parent]));
  let listStart = -Infinity;
  for (const symbol of symbols) {
    const { kind, lead, end } = symbol;
    if (kind === "field" || isInFunction(symbol)) continue;
    const isValue = kind === "variable" || kind === "constant";
    if (isValue && lead - listStart < MAX_LISTED_LINES) continue;
    listStart = isValue ? lead : -Infinity;
    cuts.add(lead);
    if (!isFunction(kind) && !isType(kind)) continue;
    // What follows is no part of it, but for the brackets that close its container.
    let after = end;
    while (after < lines.length && !LINE_OF_CODE.test(lines[after])) after++;
    cuts.add(after + 1);
  }
  return cuts;
}
