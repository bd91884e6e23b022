// The map of a folder: the symbols that the most other files refer to, as many as fit.

import { relative } from "node:path";
import { languageOf } from "#engines/syntax/languages/mod.ts";
import { type Kind, type SourceSymbol } from "#engines/syntax/model.ts";
import type { Definition, SourceFile } from "#engines/syntax/resolve/codebase.ts";
import { Resolver } from "#engines/syntax/resolve/resolver.ts";
import { describeSymbol, type OutlineSymbol } from "./outline.ts";
import type { Sources } from "./sources.ts";
import { standingOf } from "./standing.ts";

export interface FolderMap {
  files: { path: string; symbols: OutlineSymbol[] }[];
  /** How many files of the folder have a grammar. */
  source_files: number;
  /** How many symbols were ranked and did not fit. */
  left_out: number;
  notice?: string;
}

// References are counted in this many files of the folder and of the rest of the project. A sample finds the commonest.
const SAMPLE = { inside: 300, outside: 100 };
const MAX_MAP_CHARS = 10_000;
// The room for what is no symbol's line, and what such a line takes besides its signature.
const FRAME_CHARS = 600;
const LINE_CHARS = 18;
// A constant is much used and says little about a design, and the methods of one central type would fill the map.
const SHARES: Partial<Record<Kind, number>> = { constant: 0.5, variable: 0.5, method: 0.35 };

export function mapFolder(sources: Sources, folder: string, maxChars: number): FolderMap {
  const parsable = [...sources.paths].filter((path) => languageOf(path)).sort();
  const { inside = [], outside = [] } = Object.groupBy(
    parsable,
    (path) => path.startsWith(`${folder}/`) ? "inside" : "outside",
  );
  const sampled = [...sample(inside, SAMPLE.inside), ...sample(outside, SAMPLE.outside)].flatMap((path) =>
    sources.file(path) ?? []
  );
  const standings = new Map(parsable.map((path) => [path, standingOf(relative(folder, path), false, "")]));
  const referrers = referrersIn(sampled, new Resolver(sources));
  const candidates = [...new Set([...sampled, ...[...referrers.values()].map(({ file }) => file)])]
    .filter(({ path }) => path.startsWith(`${folder}/`))
    .flatMap((file) =>
      file.symbols.all().filter(({ kind, isLocal }) => !isLocal && kind !== "field" && kind !== "impl").map((
        symbol,
      ) => ({
        file,
        symbol,
      }))
    );
  const scoreOf = ({ file, symbol }: Definition): number => {
    const weight = [...referrers.get(symbol)?.paths ?? []].reduce((sum, path) => sum + standings.get(path)!, 0);
    const share = SHARES[symbol.kind] ?? 1;
    // Among symbols that nothing refers to, such as entry points, the outermost come first.
    return (weight + (symbol.parent === undefined ? 0.2 : 0.1)) * share * standings.get(file.path)! ** 2;
  };
  const ranked = candidates.map((one) => ({ ...one, score: scoreOf(one) })).sort((a, b) => b.score - a.score);
  const chosen = fitting(ranked, folder, Math.min(maxChars, MAX_MAP_CHARS) - FRAME_CHARS - folder.length);
  const files = [...chosen].map(([file, symbols]) => ({
    path: file.path,
    symbols: [...symbols].sort((a, b) => a.index - b.index)
      .map((symbol) => ({
        ...describeSymbol(file.symbols, symbol),
        referring_files: referrers.get(symbol)?.paths.size ?? 0,
      })),
  }));
  const isSampled = sampled.length < parsable.length;
  return {
    files,
    source_files: inside.length,
    left_out: ranked.filter(({ file, symbol }) => !chosen.get(file)?.has(symbol)).length,
    notice: sources.collection.noticeWith(
      isSampled ? `References are counted in ${sampled.length} of ${parsable.length} files.` : undefined,
    ),
  };
}

/** At most `count` items, evenly spread. */
function sample(paths: string[], count: number): string[] {
  return paths.length <= count
    ? paths
    : Array.from({ length: count }, (_, index) => paths[Math.floor(index * paths.length / count)]);
}

/** For each symbol, the other files that surely use it. */
function referrersIn(
  files: SourceFile[],
  resolver: Resolver,
): Map<SourceSymbol, { file: SourceFile; paths: Set<string> }> {
  const referrers = new Map<SourceSymbol, { file: SourceFile; paths: Set<string> }>();
  for (const file of files) {
    for (const use of file.allUses()) {
      const target = use.kind === "import" ? undefined : resolver.targetsOf(file, use)[0];
      if (target?.is !== "symbol" || target.file === file) continue;
      if (!referrers.has(target.symbol)) referrers.set(target.symbol, { file: target.file, paths: new Set() });
      referrers.get(target.symbol)!.paths.add(file.path);
    }
  }
  return referrers;
}

/** The first symbols that fit in some characters, each with those that hold it, by file. */
function fitting(ranked: Definition[], folder: string, room: number): Map<SourceFile, Set<SourceSymbol>> {
  const chosen = new Map<SourceFile, Set<SourceSymbol>>();
  for (const { file, symbol } of ranked) {
    const shown = chosen.get(file) ?? new Set();
    const added = [];
    for (let one = file.symbols.at(symbol.index); one && !shown.has(one); one = file.symbols.at(one.parent)) {
      added.push(one);
    }
    room -= added.reduce(
      (sum, { signature }) => sum + signature.length + LINE_CHARS,
      shown.size ? 0 : relative(folder, file.path).length + 1,
    );
    if (room < 0) break;
    chosen.set(file, new Set([...shown, ...added]));
  }
  return chosen;
}
