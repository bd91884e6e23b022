import { relative } from "node:path";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";

import { pageOf } from "#sdk";

import { containersOf, labelOf, type UseKind } from "#engines/syntax/model.ts";
import type { Definition } from "#engines/syntax/resolve/codebase.ts";
import { findReferences, type Reference, USE_KINDS, type Wanted } from "#engines/syntax/resolve/references.ts";
import { nearestNames } from "./absence.ts";
import { Gaps, unreadSources } from "./gaps.ts";
import { globFilter } from "./glob.ts";
import type { Missing } from "./missing.ts";
import type { Sources } from "./sources.ts";

/** A line that defines or uses a symbol. `within` is the function or the type that holds it. */
export interface Place {
  path: string;
  line: number;
  kind: string;
  within?: string;
  text: string;
  /** Set when the line may as well mean a namesake. */
  uncertain?: true;
  /** The definition that it names, when there are several or it is not the one that was asked for. */
  refers_to?: string;
}

export interface ReferenceList {
  folder: string;
  total: number;
  /** How many of the total are uncertain. */
  uncertain: number;
  /** The uses of the name that mean something else, and are not in the total. */
  namesakes: number;
  definition_count: number;
  definitions: Place[];
  references: Place[];
  next_offset?: number;
  missing?: Missing;
  notice?: string;
}

interface Request {
  symbol: string;
  glob?: string;
  kind?: UseKind;
  limit: number;
  offset?: number;
}

const MAX_DEFINITIONS = 50;
const MAX_TEXT_CHARS = 120;
const MAX_NEAREST = 5;
const SYMBOL = /^(?:([^:]*\.\w+):(?!:))?([^\s()]+?)(?:\(\))?$/;

/** The definitions of a symbol, and a page of its uses under a folder. */
export function listReferences(request: Request, sources: Sources, folder: string): ReferenceList {
  const wanted = parseSymbol(request.symbol);
  const isShown = globFilter(request.glob, folder, sources);
  const found = findReferences(wanted, sources);
  const { definitions, namesakes } = found;
  const all = found.references.filter(({ file, kind }) => isShown(file.path) && kind === (request.kind ?? kind)).sort(
    inOrder,
  );
  const { items, total, next_offset } = pageOf(all, request);
  const gaps = new Gaps(wanted.name, isShown, sources);
  const uncounted = gaps.uncounted();
  const isMissing = definitions.length === 0 && found.references.length === 0 && uncounted.length === 0;

  const others = [...new Set(namesakes.map(({ file, symbol }) => labelOf(file.symbols, symbol)))].slice(0, MAX_NEAREST);
  const describeTarget = targetNamer(definitions, folder);
  const textAt = (path: string, line: number): string =>
    shorten(sources.linesOf(path)[line - 1]?.trim() ?? "", MAX_TEXT_CHARS);
  return {
    folder,
    total,
    uncertain: all.filter(({ isCertain }) => !isCertain).length,
    namesakes: found.excluded,
    definition_count: definitions.length,
    definitions: definitions.toSorted((a, b) => a.file.path.localeCompare(b.file.path)).slice(0, MAX_DEFINITIONS)
      .map(({ file: { path, symbols }, symbol }) => ({
        path,
        line: symbol.line,
        kind: symbol.kind,
        within: containersOf(symbols, symbol).join(".") || undefined,
        text: symbol.signature,
      })),
    references: items.map(({ file: { path, symbols }, line, kind, within, isCertain, target }) => ({
      path,
      line,
      kind,
      within: within === undefined ? undefined : labelOf(symbols, symbols.at(within)!),
      text: textAt(path, line),
      uncertain: isCertain ? undefined : true,
      refers_to: target && kind !== "implementation" ? describeTarget(target) : undefined,
    })),
    next_offset,
    missing: isMissing
      ? { symbol: request.symbol, nearest: others.length ? others : nearestNames(wanted.name, sources) }
      : undefined,
    notice: sources.collection.noticeWith(
      [
        ...uncounted,
        ...unreadSources(isShown, sources),
        ...isMissing && others.length === 0 ? gaps.otherMentions() : [],
      ].join(" "),
    ),
  };
}

/** Reads `name`, `Type.name` or `file.ts:name`, with the separators of any of the languages. */
function parseSymbol(typed: string): Wanted {
  const [, file, path = ""] = SYMBOL.exec(typed.replace(/^`|`$/g, "").replace(/^\(\*?(\w+)\)/, "$1")) ?? [];
  const qualifiers = path.split(/\.|::|->|\\|(?<=\w)#/).filter((step) => step && step !== "prototype");
  const name = qualifiers.pop()?.replace(/^@+/, "");
  if (name) return { name, qualifiers, file };
  throw new ToolError(
    "invalid_input",
    `"${shorten(typed, 60)}" is not a symbol`,
    "Give name or Type.name. For words, use code_search",
  );
}

function inOrder(a: Reference, b: Reference): number {
  return USE_KINDS.indexOf(a.kind) - USE_KINDS.indexOf(b.kind) || Number(b.isCertain) - Number(a.isCertain) ||
    (a.file === b.file ? a.line - b.line : a.file.path < b.file.path ? -1 : 1);
}

/** Names what a use refers to, as the tool takes it, unless that can only be the one symbol asked for. */
function targetNamer(definitions: Definition[], folder: string): (target: Definition) => string | undefined {
  const label = ({ file, symbol }: Definition): string => labelOf(file.symbols, symbol);
  const byLabel = Map.groupBy(definitions, label);
  return (target) => {
    const isShared = byLabel.get(label(target))?.some(({ file }) => file !== target.file && file.family !== "c");
    if (isShared) return `${relative(folder, target.file.path)}:${label(target)}`;
    return byLabel.size === 1 && byLabel.has(label(target)) ? undefined : label(target);
  };
}
