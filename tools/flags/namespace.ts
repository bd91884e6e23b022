import * as z from "zod";
import { ToolError } from "../../lib/errors.ts";
import { describe, readText, refusalIn, send, statusError } from "../../lib/http.ts";
import { parseExactJson } from "../../lib/json.ts";
import { suggest } from "../../lib/nearest.ts";
import type { Flipt, Namespace, RawFlag } from "./flag.ts";
import { namespaceV1 } from "./v1.ts";
import { namespaceV2 } from "./v2.ts";

interface Environment {
  key: string;
  default?: boolean;
}

/** The argument that names a namespace. */
export const namespace = z.string().min(1).optional();

/** A namespace of whichever version the server is. */
export async function openNamespace(flipt: Flipt, name = flipt.settings.namespace): Promise<Namespace> {
  const environments = await environmentsOf(flipt);
  if (!environments) return namespaceV1(flipt, name);
  const keys = environments.map(({ key }) => key);
  const wanted = flipt.settings.environment ?? environments.find((environment) => environment.default)?.key ?? keys[0];
  if (keys.includes(wanted)) return namespaceV2(flipt, wanted, name);
  throw new ToolError(
    "not_found",
    `${describe(flipt.settings.endpoint)} has no environment "${wanted}"`,
    suggest(wanted ?? "", keys),
  );
}

/** Undefined for v1, which answers this route with a 404 or with the page of its user interface. */
async function environmentsOf(flipt: Flipt): Promise<Environment[] | undefined> {
  const { endpoint } = flipt.settings;
  const response = await send(endpoint, { path: "/api/v2/environments" }, flipt);
  if (!response.ok && response.status !== 404) throw await statusError(endpoint, response);
  return (parseExactJson(await readText(endpoint, response)) as { environments?: Environment[] } | undefined)
    ?.environments;
}

/** Reads a flag. If there is none of that key, the error names the nearest. */
export async function requireFlag(namespace: Namespace, key: string): Promise<RawFlag> {
  try {
    return await namespace.flag(key);
  } catch (error) {
    if (refusalIn(error).status !== 404) throw error;
    const keys = await namespace.keys();
    if (keys.includes(key)) throw error;
    throw new ToolError("not_found", `The namespace "${namespace.name}" has no flag "${key}"`, suggest(key, keys));
  }
}
