// What is known of the values that come from the language or from a library, whose source is not read.

import type { SourceFile } from "./codebase.ts";
import { UNKNOWN_VALUE, type Value } from "./names.ts";

const GIVES_ITEM = /^(find|findLast|get|at|pop|shift|first|last|First|Single)$/;
const GIVES_SAME_ITEMS = /^(filter|slice|concat|sort|toSorted|reverse|values|iter|iter_mut|into_iter|Where|ToList)$/;
// Types whose values may have any member. `None` starts a variable of Rust whose type is told later.
const OPEN_TYPE =
  /^(Any|any|[Oo]bject|dynamic|mixed|Function|Self|TypeVar|NewType|SimpleNamespace|\w*(Mock|Proxy)|None|auto)$/;

/** What calling a value gives. A function of the project stands for its result already. */
export function resultOf(callee: Value): Value[] {
  if (callee.is === "symbol") return [callee];
  return callee.is === "external" && callee.gives || UNKNOWN_VALUE;
}

/** A value of a type. If the type was not found in the project, it is a library's. */
export function instanceOf(type: Value): Value {
  if (type.is !== "namespace" && type.is !== "external") return type;
  const name = type.name?.split(".").at(-1);
  if (OPEN_TYPE.test(name ?? "")) return { is: "unknown" };
  return type.is === "namespace" ? { is: "external", name } : type;
}

/** A member of a library's type or module. It may give a value of the project's, as `useMemo` and `cast` do. */
export function memberOfLibrary(holder: { name?: string }, name: string, { family }: SourceFile): Value {
  // Go's libraries give the project's types only from generic code, where the chain is unknown already.
  return { is: "external", name, holder: holder.name, gives: family === "go" ? undefined : UNKNOWN_VALUE };
}

/** A member of an array or another collection. */
export function memberOfList(list: Value & { is: "list" }, name: string): Value {
  const member = { is: "external", name, holder: list.name } as const;
  if (GIVES_ITEM.test(name)) return { ...member, gives: list.items };
  return { ...member, gives: GIVES_SAME_ITEMS.test(name) ? [list] : UNKNOWN_VALUE };
}
