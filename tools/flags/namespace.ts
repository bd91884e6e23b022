import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { refusalIn, unlessRefused } from "#clients/http/mod.ts";
import { chooseEnvironment } from "./environment.ts";
import { describePlace, type Flipt, type Namespace, type RawFlag } from "./flag.ts";
import { namespaceV1 } from "./v1.ts";
import { namespaceV2 } from "./v2.ts";

/** The argument that names a namespace. */
export const namespace = z.string().min(1).optional();

/** A namespace of whichever version the server is. */
export async function openNamespace(flipt: Flipt, name = flipt.settings.namespace): Promise<Namespace> {
  const environment = await chooseEnvironment(flipt);
  return environment ? namespaceV2(flipt, { ...environment, namespace: name }) : namespaceV1(flipt, name);
}

/** Refuses a namespace that does not exist. Flipt would list it as if it were empty. */
export async function requireNamespace({ place, siblings }: Namespace): Promise<void> {
  const known = await unlessRefused(siblings());
  if (!known || known.includes(place.namespace)) return;
  throw new ToolError("not_found", `Flipt has no namespace ${describePlace(place)}`, suggest(place.namespace, known));
}

/** Reads a flag. If there is none of that key, the error names the nearest. */
export async function requireFlag(namespace: Namespace, key: string): Promise<RawFlag> {
  try {
    return await namespace.flag(key);
  } catch (error) {
    if (refusalIn(error).status !== 404) throw error;
    const keys = await namespace.keys();
    if (keys.includes(key)) throw error;
    if (keys.length === 0) await requireNamespace(namespace);
    throw new ToolError(
      "not_found",
      `The namespace ${describePlace(namespace.place)} has no flag "${key}"`,
      suggest(key, keys),
    );
  }
}
