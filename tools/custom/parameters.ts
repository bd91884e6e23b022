import * as z from "zod";
import type { Declaration } from "./declaration.ts";
import type { ParameterKeys } from "./keys.ts";

const NAME = /^[a-z][a-z0-9_]{0,63}$/i;
const MAX_TEXT = 100_000;
const MAX_ITEMS = 1_000;

/** Whether a call can leave a parameter with no value. */
export function mayBeAbsent(keys: ParameterKeys): boolean {
  return keys.required === false && keys.default === undefined;
}

/** The schema of one parameter. */
export function schemaFor(keys: ParameterKeys): z.ZodType {
  const type = keys.description ? typeOf(keys).describe(keys.description) : typeOf(keys);
  return keys.default !== undefined ? type.default(keys.default) : mayBeAbsent(keys) ? type.optional() : type;
}

function typeOf(keys: ParameterKeys): z.ZodType {
  if (keys.type === "array") return z.array(typeOf({ ...keys, type: "string" })).max(MAX_ITEMS);
  if (keys.enum) {
    return keys.type === "string" ? z.enum(keys.enum as string[]) : z.literal(keys.enum);
  }
  if (keys.type === "boolean") return z.boolean();
  if (keys.type === "string") {
    const text = z.string().max(MAX_TEXT);
    return keys.pattern ? text.regex(new RegExp(`^(?:${keys.pattern})$`), `Give text like /${keys.pattern}/`) : text;
  }
  const number = keys.type === "integer" ? z.int() : z.number();
  const above = keys.minimum === undefined ? number : number.min(keys.minimum);
  return keys.maximum === undefined ? above : above.max(keys.maximum);
}

/** Refuses a parameter whose name is taken, or whose choices or default do not fit its type. */
export function checkParameters({ keys: { params = {} }, host, fault }: Declaration): void {
  for (const [name, keys] of Object.entries(params)) {
    const place = ["params", name];
    if (!NAME.test(name)) throw fault(place, `"${name}" cannot name a parameter`, "Use letters, digits and _");
    if (host.reserved.arguments.includes(name)) {
      throw fault(place, `the parameter "${name}" has the name of a flag of every command`, "Rename it");
    }
    try {
      new RegExp(keys.pattern ?? "");
    } catch {
      throw fault([...place, "pattern"], `the pattern of "${name}" is not a regular expression`, "Fix it");
    }
    const plain = typeOf({ type: keys.type === "array" ? "string" : keys.type });
    if (keys.enum?.some((choice) => !plain.safeParse(choice).success)) {
      throw fault(
        [...place, "enum"],
        `a choice of "${name}" is not of the type ${keys.type}`,
        "Change the type or the choices",
      );
    }
    if (keys.default !== undefined && !typeOf(keys).safeParse(keys.default).success) {
      throw fault(
        [...place, "default"],
        `"${name}" does not allow its own default`,
        "Make it fit the type and the choices",
      );
    }
  }
}
