import { join } from "node:path";
import { ToolError, UsageError } from "#base/errors.ts";
import { partition } from "#base/lists.ts";
import { nearest, suggest } from "#base/nearest.ts";
import { realPath } from "#base/paths.ts";
import { schemaOf } from "#sdk/schema.ts";
import type { AnyTool } from "#sdk/tool.ts";
import type { AnyToolset, Grant } from "#sdk/toolset.ts";
import type { Config } from "../config/load.ts";
import type { Caller, Options } from "../config/options.ts";
import { findWorkspace, type Workspace } from "../config/workspace.ts";
import type { PathPolicy } from "../files/policy.ts";
import { completeGrant } from "./grant.ts";
import { type SandboxSpec, sandboxSpecsOf } from "./sandbox_spec.ts";

/** A tool, and the sandbox spec that runs it. */
export interface Target {
  spec: SandboxSpec;
  tool: AnyTool;
}

/** A tool, and what turns it on if it is off. */
export interface Entry {
  toolset: AnyToolset;
  tool: AnyTool;
  spec?: SandboxSpec;
  needs?: string;
}

/** The toolsets and tools that one caller has. */
export class Catalog {
  readonly workspace: Workspace;
  /** The toolsets that are on. */
  readonly enabled: AnyToolset[];
  /** Every tool, on or off. */
  readonly entries: Entry[];
  /** The built-in tools whose names the user has given to tools of their own. */
  readonly displaced: Entry[];
  #specs = new Map<AnyToolset, SandboxSpec[]>();
  #policy: PathPolicy | undefined;

  constructor(
    readonly toolsets: AnyToolset[],
    readonly config: Config,
    readonly options: Options,
    readonly caller: Caller,
  ) {
    this.workspace = findWorkspace(config, options, caller);
    const names = this.#chosenNames();
    this.enabled = toolsets.filter(({ name }) =>
      names.includes(name) && (caller.token?.toolsets?.includes(name) ?? true)
    );
    const all = toolsets.flatMap((toolset): Entry[] => {
      if (this.enabled.includes(toolset)) return this.#entriesOf(toolset);
      return toolset.tools.map((tool) => ({ toolset, tool, needs: this.#switchFor(toolset, tool) }));
    });
    const isBuiltIn = ({ toolset, tool }: Entry): boolean => toolset.tools.some(({ name }) => name === tool.name);
    const declared = all.filter((entry) => !isBuiltIn(entry)).map(({ tool }) => tool.name.replaceAll("-", "_"));
    [this.displaced, this.entries] = partition(all, (entry) => isBuiltIn(entry) && declared.includes(entry.tool.name));
  }

  /** The tools that are on. */
  get offered(): Target[] {
    return this.entries.flatMap(({ spec, tool, needs }) => spec && !needs ? { spec, tool } : []);
  }

  /** The sandbox specs of the toolsets that are on. */
  get specs(): SandboxSpec[] {
    return this.enabled.flatMap((toolset) => this.sandboxSpecsOf(toolset));
  }

  get policy(): PathPolicy {
    const { roots, own } = this.workspace;
    const readRoots = (): string[] =>
      this.specs.flatMap(({ toolset, settings }) => settings === undefined ? [] : toolset.readRoots?.(settings) ?? []);
    const byDefault = this.options.defaultRoots && this.caller.face !== "http";
    return this.#policy ??= { roots, own, readRoots: byDefault ? readRoots().map(realPath) : [] };
  }

  /** A toolset's sandbox specs, whether or not it is on. */
  sandboxSpecsOf(toolset: AnyToolset): SandboxSpec[] {
    if (!this.#specs.has(toolset)) this.#specs.set(toolset, sandboxSpecsOf(toolset, this));
    return this.#specs.get(toolset)!;
  }

  /** The exact Deno permissions of a sandbox spec. */
  grantOf({ toolset, settings, cache }: SandboxSpec): Grant {
    const { places, files } = this.config;
    const guarded = [places.config, ...files.map(realPath), join(places.data, "audit"), join(places.data, "tokens")];
    return completeGrant(settings === undefined ? {} : toolset.grant(settings), cache, guarded);
  }

  /** A tool by name, on or off. Calling it from the command line turns its toolset on. */
  lookUp(typed: string): Entry | undefined {
    const name = typed.replaceAll("-", "_");
    const isNamed = ({ tool }: Entry): boolean => tool.name.replaceAll("-", "_") === name;
    const entry = this.entries.find(isNamed);
    return entry && !entry.spec && this.caller.face === "cli" ? this.#entriesOf(entry.toolset).find(isNamed) : entry;
  }

  /** The tool to call, or an error that says why there is none. */
  find(name: string): Target {
    const entry = this.lookUp(name);
    if (!entry) {
      const [best] = nearest(name, this.offered.map(({ tool }) => tool.name));
      throw new UsageError(
        `There is no tool "${name}"`,
        best ? `Did you mean "${best}"?` : "List the tools to see them",
      );
    }
    const { spec, tool, needs } = entry;
    if (spec && !needs) return { spec, tool };
    const code = tool.effect === "changes" || this.caller.token ? "denied" : "unavailable";
    throw new ToolError(code, `${tool.name} is off`, needs!);
  }

  #entriesOf(toolset: AnyToolset): Entry[] {
    return this.sandboxSpecsOf(toolset).flatMap((spec) =>
      spec.tools.map((whole) => {
        const tool = this.caller.token?.readOnly ? readOnlyForm(whole) : whole;
        if (!tool) return { toolset, spec, tool: whole, needs: "This token is read-only; use one that is not" };
        // If the settings could not be read, writing is off.
        const unknown = tool.effect === "changes" ? spec.problem?.message : undefined;
        return { toolset, spec, tool, needs: spec.settings === undefined ? unknown : tool.needs?.(spec.settings) };
      })
    );
  }

  #switchFor({ name, on }: AnyToolset, { effect }: AnyTool): string {
    if (this.caller.token) return `Use a server and a token that have the toolset "${name}"`;
    const inConfig = on === "default" ? "" : `, or add [${on[0]}.NAME] to the config`;
    return `Pass --toolsets +${name}${effect === "changes" ? ` --write ${name}` : ""}${inConfig}`;
  }

  #chosenNames(): string[] {
    const { toolsets, config, options } = this;
    const known = toolsets.map(({ name }) => name);
    const unknownIn = (list: string[] = []): string | undefined =>
      list.map(withoutSign).find((name) => !known.includes(name));
    const [inConfig, inFlags] = [
      unknownIn(config.values.toolsets),
      unknownIn([...options.toolsets ?? [], ...options.write]),
    ];
    if (inConfig) throw config.error(["toolsets"], `there is no toolset "${inConfig}"`, suggest(inConfig, known));
    if (inFlags) throw new UsageError(`There is no toolset "${inFlags}"`, suggest(inFlags, known));

    const usual = toolsets.filter(({ on }) => on === "default" || on.some((key) => key in config.written));
    const apply = (names: string[], list?: string[]): string[] =>
      list?.reduce(
        (chosen, word) =>
          word.startsWith("-") ? chosen.filter((name) => name !== withoutSign(word)) : [...chosen, withoutSign(word)],
        /^[+-]/.test(list[0]) ? names : [],
      ) ?? names;
    return apply(apply(usual.map(({ name }) => name), config.values.toolsets), options.toolsets);
  }
}

/** The toolset that "+pdf" adds, or "-pdf" takes away. */
function withoutSign(word: string): string {
  return word.replace(/^[+-]/, "");
}

/** The tool as a read-only caller sees it. A tool whose output file is optional loses its `output` argument. */
function readOnlyForm(tool: AnyTool): AnyTool | undefined {
  if (tool.effect === "reads") return tool;
  const { properties, required } = schemaOf(tool.input);
  if (tool.effect !== "makes_file" || properties.output?.path?.beside || required?.includes("output")) return undefined;
  const { output: _output, overwrite: _overwrite, ...input } = tool.input;
  return { ...tool, effect: "reads", input };
}
