import { join } from "node:path";
import { type Failure, toFailure, UsageError } from "#base/errors.ts";
import { absolutePath } from "#base/paths.ts";
import type { AnyTool } from "#sdk/tool.ts";
import type { AnyToolset, Host, KeyPath } from "#sdk/toolset.ts";
import { findProgram } from "../config/find_program.ts";
import type { Config } from "../config/load.ts";
import { type Caller, type Options, RESERVED_ARGUMENTS, RESERVED_TOOLS, YIELDING_NAMES } from "../config/options.ts";
import type { Workspace } from "../config/workspace.ts";
import { locateModel, MODELS } from "../models/manifest.ts";
import { readDescription } from "./descriptions.ts";
import { toolsOf } from "./operations.ts";

/** What runs under one grant: a configured toolset, or one part of a toolset that splits. */
export interface SandboxSpec {
  name: string;
  toolset: AnyToolset;
  /** Undefined when `configure` failed. */
  settings: unknown;
  tools: AnyTool[];
  cache: string;
  /** Why none of its calls can run. */
  problem?: Failure;
}

/** All that a toolset is configured from. */
export interface Surroundings {
  toolsets: AnyToolset[];
  config: Config;
  options: Options;
  workspace: Workspace;
  caller: Caller;
}

/** Configures a toolset. A wrong config throws. Any other error is reported at the first call, so the server starts. */
export function sandboxSpecsOf(toolset: AnyToolset, surroundings: Surroundings): SandboxSpec[] {
  const { config, workspace } = surroundings;
  const whole = { name: toolset.name, toolset, cache: join(workspace.caches, toolset.name) };
  const asked: KeyPath[] = [];
  const unsetProblem = (): Failure | undefined =>
    config.unset.find(({ key }) => key[0] in toolset.sections && !asked.some((start) => startsWith(key, start)))
      ?.failure;
  try {
    const settings = toolset.configure(config.values, hostFor(toolset, surroundings, asked));
    const problem = unsetProblem();
    if (!toolset.split) return [{ ...whole, settings, tools: toolsOf(toolset, settings), problem }];
    return Object.entries(toolset.split(settings)).map(([name, settings]) => (
      { name, toolset, cache: join(whole.cache, name), settings, tools: toolsOf(toolset, settings), problem }
    ));
  } catch (error) {
    const problem = unsetProblem();
    if (error instanceof UsageError && !problem) throw error;
    return [{ ...whole, settings: undefined, tools: toolset.tools, problem: problem ?? toFailure(error) }];
  }
}

function startsWith(key: KeyPath, start: KeyPath): boolean {
  return start.every((part, index) => key[index] === part);
}

function hostFor(toolset: AnyToolset, surroundings: Surroundings, asked: KeyPath[]): Host {
  const { toolsets, config, options, workspace, caller } = surroundings;
  const absolute = (paths: string[]): string[] => paths.map((path) => absolutePath(path));
  const names = toolsets.flatMap(({ name, tools, commands = [] }) => [{ name }, ...tools, ...commands]);
  return {
    env(name) {
      config.consulted.variables.add(name);
      return Deno.env.get(name) || undefined;
    },
    project: workspace.project,
    roots: workspace.roots,
    flags: { notes: absolute(options.notes), workflows: absolute(options.workflows) },
    commandLine: caller.face === "cli",
    token: caller.token && { systemWide: caller.token.systemWide === true },
    write: options.write.includes(toolset.name),
    data: join(workspace.data, toolset.name),
    reserved: {
      tools: [...RESERVED_TOOLS, ...names.map(({ name }) => name).filter((name) => !YIELDING_NAMES.includes(name))],
      arguments: RESERVED_ARGUMENTS,
    },
    program: findProgram,
    model: (name) => locateModel(MODELS[name], config.places.data),
    described(id) {
      config.consulted.usersCode = true;
      return readDescription(id, config.places.cache);
    },
    secret: (value) => config.masker.add(value),
    secretsIn: (url) => config.masker.addFromUrl(url),
    unset(start) {
      asked.push(start);
      return config.unset.find(({ key }) => startsWith(key, start))?.failure;
    },
    asWritten: (key) => config.asWritten(key),
    configError: (key, happened, remedy) => config.error(key, happened, remedy),
  };
}
