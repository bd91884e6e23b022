import { nearest } from "#base/nearest.ts";
import { partsOf } from "#engines/search/terms.ts";
import { labelOf } from "#engines/syntax/model.ts";
import { symbolKey } from "./format.ts";
import { unreadSources } from "./gaps.ts";
import type { Missing } from "./missing.ts";
import type { Question } from "./question.ts";
import type { Sources } from "./sources.ts";

const MAX_NEAREST = 5;
// If more files than this hold all the parts of a name, it is taken to be there.
const MAX_FILES_TO_CHECK = 30;

/**
 * Tells when a query is a symbol that no file holds. `isIdentifier` is false if other results may still help: a plain
 * word may be meant as a topic, and a member may be another type's. `notice` names the files that were not read.
 */
export function absenceOf(
  { isSymbol, symbols }: Question,
  sources: Sources,
): { missing: Missing; isIdentifier: boolean; notice: string } | undefined {
  const absent = isSymbol ? symbols.findLast((name) => !isAnywhere(name, sources)) : undefined;
  if (!absent) return undefined;
  const isIdentifier = absent === symbols.at(-1) && (symbols.length > 1 || partsOf(absent).length > 1);
  // "Retries" is a fair query for code that says "retry".
  if (partsOf(absent).length === 1 && !isIdentifier && sources.mentioningAlike(absent).length) return undefined;
  const notice = unreadSources(() => true, sources).join(" ");
  return { missing: { symbol: absent, nearest: nearestNames(absent, sources) }, isIdentifier, notice };
}

/** Whether a name stands in any file, in any case style, even as a part of a longer one. */
function isAnywhere(name: string, sources: Sources): boolean {
  const paths = sources.mentioningAlike(name);
  const key = symbolKey(name);
  return paths.length > MAX_FILES_TO_CHECK || sources.defining(name).length > 0 ||
    paths.some((path) => symbolKey(path + sources.textOf(path)).includes(key));
}

/** The defined names that are most like one, each with its type if it is a member. */
export function nearestNames(name: string, sources: Sources): string[] {
  const keys = sources.collection.database.column<string>("SELECT DISTINCT value FROM labels WHERE kind = 'defines'");
  return nearest(name, keys, MAX_NEAREST).flatMap((key) => {
    const symbols = sources.defining(key).slice(0, 1).flatMap((path) => sources.symbolsOf(path));
    const symbol = symbols.find((one) => symbolKey(one.name) === key);
    return symbol ? labelOf(symbols, symbol) : [];
  });
}
