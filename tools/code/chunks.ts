import { type Definition, definitionsIn } from "./definitions.ts";

/** A run of lines, counted from 1, which is one definition where it can be. */
export interface Chunk {
  start: number;
  end: number;
  /** `line` is where each is defined, and `nested` marks a member of something else. */
  defines: (Definition & { line: number; nested?: boolean })[];
  /** The names of the definitions that it lies in. */
  within: string[];
}

const MAX_LINES = 70;
const MAX_LISTED_LINES = 9;
const LEAD_IN = /^\s*(\/\/|\/\*|\*|#(?!include|define)|--|@|\[\w)/;

/** Cuts a file before each definition, with its comments and decorators, and long ones at empty lines. */
export function chunksOf(path: string, lines: string[]): Chunk[] {
  const definitions = definitionsIn(path, lines);
  const chunks: Chunk[] = [{ start: 1, end: lines.length, defines: [], within: [] }];
  let open: (Definition & { indent: number })[] = [];
  const cut = (index: number): void => {
    chunks.at(-1)!.end = index;
    chunks.push({ start: index + 1, end: lines.length, defines: [], within: open.map(({ name }) => name) });
  };
  lines.forEach((line, index) => {
    const definition = definitions.get(index);
    const { start, defines } = chunks.at(-1)!;
    const length = index + 1 - start;
    const indent = line.search(/\S/);
    if (definition || indent === 0 && /^\w/.test(line)) open = open.filter((outer) => outer.indent < indent);
    if (!definition) {
      if (length >= MAX_LINES || length >= MAX_LINES * 0.7 && !lines[index - 1].trim()) cut(index);
      return;
    }
    let first = index;
    while (first >= start && definition.kind !== "heading" && LEAD_IN.test(lines[first - 1])) first--;
    const isLocal = open.some(({ kind }) => kind === "function");
    const isListed = definition.kind === "value" && defines.at(-1)?.kind === "value" &&
      first + 1 - start < MAX_LISTED_LINES;
    if (first >= start && (length >= MAX_LINES || !isLocal && !isListed)) cut(first);
    const { owner, ...own } = definition;
    if (owner) chunks.at(-1)!.within = [owner];
    chunks.at(-1)!.defines.push({ ...own, line: index + 1, ...(owner || open.length > 0) && { nested: true } });
    if (definition.kind !== "heading") open.push({ ...definition, indent });
  });
  for (const chunk of chunks) while (chunk.end >= chunk.start && !lines[chunk.end - 1].trim()) chunk.end--;
  return chunks.filter(({ start, end }) => end >= start);
}
