import { join } from "node:path";
import { messageOf, ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { userConfigFile } from "#base/places.ts";
import { checkThat } from "#sdk/checks.ts";
import { requireKind } from "#sdk/file_info.ts";
import type { Check } from "#sdk/toolset.ts";
import { Calls } from "./calls/call.ts";
import type { Catalog } from "./catalog/catalog.ts";
import { checkOperation, confinementOperation } from "./catalog/operations.ts";
import type { SandboxSpec } from "./catalog/sandbox_spec.ts";
import { YIELDING_COMMANDS } from "./config/options.ts";
import { temporaryPath } from "./files/leftovers.ts";
import { lackingModels } from "./model_status.ts";

/** A check, and the toolset that made it, or "core". */
export type Finding = Check & { toolset: string };

const AT_ONCE = 4;
const SERVICE_SECONDS = 45;

/** Checks the config and toolbox's folders, then the sandbox, and then each toolset that is on. */
export async function examine(load: () => Promise<Catalog>): Promise<Finding[]> {
  const ofCore = (checks: Check[]): Finding[] => checks.map((check) => ({ toolset: "core", ...check }));
  let catalog: Catalog;
  try {
    catalog = await load();
  } catch (error) {
    return ofCore([{ name: "config", status: "failed", detail: messageOf(error) }]);
  }
  const { config, workspace, specs } = catalog;
  const calls = new Calls(catalog);
  const core = await Promise.all([
    checkThat(
      "config",
      () =>
        config.files.join(", ") || `None; the defaults hold. Yours would be ${userConfigFile(catalog.config.places)}`,
    ),
    checkThat("roots", () => describeRoots(workspace.roots)),
    checkThat("cache", () => tryWriting(workspace.caches, "XDG_CACHE_HOME")),
    checkThat("audit trail", () => tryWriting(join(config.places.data, "audit"), "XDG_DATA_HOME")),
    checkThat("sandbox", () => trySandbox(calls, specs.find(({ problem }) => !problem))),
  ]);
  const { default: map } = await import("p-map");
  const sound = core.at(-1)!.status === "ok";
  const findings = sound ? await map(specs, (spec) => checkSandbox(calls, spec), { concurrency: AT_ONCE }) : [];
  await calls.close();
  return config.masker.data([
    ...ofCore([...core, ...displacedTools(catalog), ...await lackingModels(catalog)]),
    ...findings.flat(),
  ]);
}

/** Checks the toolsets that are on only because the user has named them, and any other that cannot run at all. */
export async function checkServices(catalog: Catalog): Promise<Finding[]> {
  catalog.options.timeout ??= SERVICE_SECONDS;
  const calls = new Calls(catalog);
  const specs = catalog.specs.filter(({ toolset, problem }) => toolset.on !== "default" || problem);
  const { default: map } = await import("p-map");
  const findings = await map(specs, (spec) => checkSandbox(calls, spec), { concurrency: AT_ONCE });
  await calls.close();
  return findings.flat();
}

function displacedTools({ displaced, entries }: Catalog): Check[] {
  const namedAsCommands = entries.filter(({ tool }) => YIELDING_COMMANDS.includes(tool.name));
  return [...displaced, ...namedAsCommands].map(({ tool: { name } }) => (
    {
      name,
      status: "warning",
      detail: "A tool in your config has this name, so the built-in one is off. Rename yours to have both",
    }
  ));
}

function describeRoots(roots: string[]): string {
  for (const path of roots) {
    try {
      requireKind({ path, real: path }, "folder");
    } catch {
      throw new ToolError("not_found", `The root ${path} is no folder`, `Make it, or take it out of "roots"`);
    }
  }
  return roots.join(", ") || "None, so no tool takes a path. Add one with --root DIR";
}

async function tryWriting(folder: string, variable: string): Promise<string> {
  const file = temporaryPath(folder, "part");
  try {
    await Deno.mkdir(folder, { recursive: true, mode: 0o700 });
    await Deno.writeTextFile(file, "probe");
    await Deno.remove(file);
    return folder;
  } catch (error) {
    const remedy = `Make it writable, free some space, or point ${variable} at another folder`;
    throw new ToolError("unavailable", `${folder} cannot be written (${messageOf(error)})`, remedy);
  }
}

async function trySandbox(calls: Calls, spec: SandboxSpec | undefined): Promise<string> {
  if (!spec) return "Not tried, since no toolset can run";
  const tool = confinementOperation;
  const { data, failure } = await calls.call({ name: tool.name, arguments: {}, target: { spec, tool } });
  if (failure) throw ToolError.from(failure);
  const unlimited = data.unlimited as string[];
  if (unlimited.length > 0) {
    throw new ToolError("internal", `The sandbox does not limit ${unlimited.join(", ")}`, "Build toolbox again");
  }
  return `Starts, and holds no more than its grant. ${plural(calls.catalog.offered.length, "tool")} on`;
}

async function checkSandbox(calls: Calls, spec: SandboxSpec): Promise<Finding[]> {
  if (!spec.toolset.check && !spec.problem) return [];
  const tool = checkOperation(spec.toolset);
  const { data, failure } = await calls.call({ name: tool.name, arguments: {}, target: { spec, tool } });
  const checks: Check[] = failure
    ? [{ name: spec.name, status: "failed", detail: failure.message }]
    : data.checks as Check[];
  return checks.map((check) => ({ toolset: spec.toolset.name, ...check }));
}
