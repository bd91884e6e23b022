// Reads a module's declaration in the host, which runs none of its code.
import { dirname } from "node:path";
import { ToolError, UsageError } from "#base/errors.ts";
import { isInside, realPath } from "#base/paths.ts";
import { findPlaces } from "#base/places.ts";
import { check } from "#sdk/validate.ts";
import type { Declaration } from "../declaration.ts";
import { moduleListing, type ToolKeys } from "../keys.ts";
import { checkParameters } from "../parameters.ts";
import { hashOf, type Module, readSource } from "./sources.ts";

/** A module's description and parameters or, until its sandbox has reported them, the id to cache them under. */
export type Listing = Pick<ToolKeys, "description" | "params" | "write"> & { undescribed?: string };

const HOST_AND_PORT = /^(\[[\da-f:]+\]|\w[\w.-]*)(:\d{1,5})?$/i;

/** Checks what a declaration grants. */
export function prepareModule({ name, keys: { module, allow = {}, env = {} }, host, fault }: Declaration): Module {
  const { net = [], read = [] } = allow;
  const odd = net.find((address) => !HOST_AND_PORT.test(address));
  if (odd !== undefined) throw fault(["allow", "net"], `"${odd}" is no host`, `Write it as "crm.internal:443"`);
  const folders = read.map(realPath);
  const own = Object.values(findPlaces()).find((place) => folders.some((folder) => isInside(place, folder)));
  if (own) throw fault(["allow", "read"], `${name} could read toolbox's own ${own}`, "Allow a narrower folder");
  const workingFolder = dirname(host.asWritten(["tools", name, "module"]).file);
  return { file: realPath(module!), workingFolder, net, read: folders, env };
}

/** The module's listing, if its sandbox has reported one for these exact files. An error in it fails only this tool. */
export function listingOf(module: Module, declaration: Declaration): Listing {
  const id = hashOf(`${module.file}\n${readSource(module.file, module).hash}`);
  const described = declaration.host.described(id);
  if (!described) return { undescribed: id };
  if ("failure" in described) throw ToolError.from(described.failure);
  const wrong = (happened: string, remedy: string): ToolError =>
    new ToolError("invalid_input", `${module.file}: ${happened}`, remedy);
  const { hashes = {} } = described.value as { hashes?: Record<string, string> };
  if (!Object.entries(hashes).every(([path, hash]) => hasHash(path, hash, module))) return { undescribed: id };
  const result = check(moduleListing.shape, described.value);
  if ("fault" in result) {
    throw wrong(`its "${result.fault.place.join(".")}" ${result.fault.problem}`, result.fault.remedy);
  }
  const { description, params, write } = result.values as Listing;
  try {
    const fault: Declaration["fault"] = (_key, happened, remedy) => new UsageError(happened, remedy);
    checkParameters({ ...declaration, keys: { params }, fault });
  } catch (error) {
    throw error instanceof UsageError ? wrong(error.message, "") : error;
  }
  return { description, params, write };
}

function hasHash(path: string, hash: string, module: Module): boolean {
  try {
    return readSource(path, module).hash === hash;
  } catch {
    return false;
  }
}
