import { ToolError } from "#base/errors.ts";
import { parseExactJson } from "#base/json.ts";
import { suggest } from "#base/nearest.ts";
import { describe, readText, send, statusError } from "#clients/http/mod.ts";
import type { Flipt } from "./flag.ts";

interface Environment {
  key: string;
  default?: boolean;
  /** Only a branch has a `base`. */
  configuration?: { base?: string } | null;
}

/** The environment that the source names, or else the server's default. Undefined for v1, which has none. */
export async function chooseEnvironment(
  flipt: Flipt,
): Promise<{ environment: string; branch_of?: string } | undefined> {
  const environments = await environmentsOf(flipt);
  if (!environments) return undefined;
  const wanted = flipt.settings.environment;
  const chosen = wanted === undefined ? defaultOf(environments) : environments.find(({ key }) => key === wanted);
  if (chosen) return { environment: chosen.key, branch_of: chosen.configuration?.base || undefined };
  const server = describe(flipt.settings.endpoint);
  const keys = environments.map(({ key }) => key).sort();
  if (wanted !== undefined) {
    throw new ToolError("not_found", `${server} has no environment "${wanted}"`, suggest(wanted, keys));
  }
  throw new ToolError(
    "unavailable",
    `${server} does not show one default environment`,
    `Set "environment" for this source in the config. It lists: ${keys.join(", ") || "none"}`,
  );
}

/**
 * Flipt's own rule is: the environment marked as default, else the one called "default", else the only one. A branch
 * inherits the mark, so branches are skipped. The list is in random order, so a tie gives no answer.
 */
function defaultOf(environments: Environment[]): Environment | undefined {
  const bases = environments.filter(({ configuration }) => !configuration?.base);
  const marked = bases.filter((environment) => environment.default);
  const named = bases.filter(({ key }) => key === "default");
  const candidates = [marked, named, bases].find((group) => group.length > 0);
  return candidates?.length === 1 ? candidates[0] : undefined;
}

/** Undefined for v1, which answers this route with a 404 or with the page of its user interface. */
async function environmentsOf(flipt: Flipt): Promise<Environment[] | undefined> {
  const { endpoint } = flipt.settings;
  const response = await send(endpoint, { path: "/api/v2/environments" }, flipt);
  if (!response.ok && response.status !== 404) throw await statusError(endpoint, response);
  return (parseExactJson(await readText(endpoint, response)) as { environments?: Environment[] } | undefined)
    ?.environments;
}
