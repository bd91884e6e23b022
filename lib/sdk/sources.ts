import * as z from "zod";
import { type Failure, toFailure, ToolError, UsageError } from "#base/errors.ts";
import type { Content } from "#base/secrets/content.ts";
import { checkThat } from "./checks.ts";
import { configPath, configSecret } from "./config_keys.ts";
import type { AnyTool, Context, InputOf } from "./tool.ts";
import type { AnyToolset, Grant, Host, HostService, Prompt, Toolset } from "./toolset.ts";

/** The keys that sources have in common. Each service picks those that apply to it. */
export const sourceKeys = {
  url: z.string().optional().describe("The address; without it, the usual variables give it"),
  user: z.string().optional(),
  password: configSecret.optional(),
  token: configSecret.optional(),
  ca: configPath.optional().describe("A PEM file with a private certificate authority"),
  write: z.boolean().optional().describe("Offer the tools that change state"),
};

/** A named source once it is configured: usable, or with the reason why not. */
export type SourceEntry<Source> = { write: boolean } & ({ source: Source } | { problem: Failure });

/** A toolset that reaches named sources, such as `[postgres.main]`. Its tools see one source as their settings. */
export interface Service<Source, Keys extends z.ZodRawShape> {
  name: string;
  summary: string;
  /** As for a toolset. */
  content?: Content;
  /** The keys of one source. */
  keys: Keys;
  /** Completes a source from the environment. If it throws, only the calls to that source fail. */
  resolve(config: InputOf<Keys>, host: Host, name: string): Source;
  grant(source: Source): Partial<Grant>;
  tools: AnyTool<Source>[];
  /** Tries one source for `toolbox doctor`: says what it found, or throws. */
  check(context: Context<Source>): Promise<string>;
  hostService?(sources: Record<string, Source>): HostService;
  prompts?: Prompt[];
}

type Sources<Source> = Record<string, SourceEntry<Source>>;

/** The config section of sources with these keys. */
export function sourcesSection<Keys extends z.ZodRawShape>(
  keys: Keys,
): z.ZodOptional<z.ZodType<Record<string, InputOf<Keys>>>> {
  return z.record(z.string(), z.strictObject(keys) as z.ZodType<InputOf<Keys>>).optional();
}

/** Declares a service's toolset, which is read-only until the user allows changes. */
export function defineService<Source, Keys extends z.ZodRawShape>(service: Service<Source, Keys>): AnyToolset {
  const { name, summary, tools, hostService, prompts = [] } = service;
  const toolset: Toolset<Sources<Source>, z.ZodRawShape> = {
    name,
    summary,
    content: service.content,
    tools: tools as AnyTool[],
    on: [name],
    sections: { [name]: sourcesSection(service.keys) },
    configure(config, host) {
      const named = Object.entries(config[name] ?? {});
      const all = named.length ? named : [["main", z.object(service.keys).parse({})] as const];
      return Object.fromEntries(all.map(([source, keys]) => [source, resolveSource(service, { source, keys }, host)]));
    },
    grant: (sources) => mergeGrants(Object.values(usable(sources)).map(service.grant)),
    offer: (sources) => tools.map((tool) => withSources(tool, sources, name)),
    check: (context) =>
      Promise.all(
        Object.entries(context.settings).map(([source, entry]) =>
          checkThat(`${name}.${source}`, () => service.check({ ...context, settings: sourceOf(entry) }))
        ),
      ),
    hostService: hostService && ((sources) => hostService(usable(sources))),
    prompts: () => prompts,
  };
  return toolset;
}

/** The source of an entry. Throws the entry's error if the source could not be configured. */
export function sourceOf<Source>(entry: SourceEntry<Source>): Source {
  if ("problem" in entry) throw ToolError.from(entry.problem);
  return entry.source;
}

/** Configures one source, keeping its failure for the calls that need it. */
export function resolveSource<Source, Keys extends z.ZodRawShape>(
  { name, resolve }: Pick<Service<Source, Keys>, "name" | "resolve">,
  { source, keys }: { source: string; keys: InputOf<Keys> },
  host: Host,
): SourceEntry<Source> {
  const write = host.write || (keys as { write?: boolean }).write === true;
  const problem = host.unset([name, source]);
  try {
    return problem ? { write, problem } : { write, source: resolve(keys, host, source) };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return { write, problem: toFailure(error) };
  }
}

function usable<Source>(sources: Sources<Source>): Record<string, Source> {
  return Object.fromEntries(
    Object.entries(sources).flatMap(([name, entry]) => "source" in entry ? [[name, entry.source]] : []),
  );
}

function mergeGrants(grants: Partial<Grant>[]): Partial<Grant> {
  const kinds = ["read", "write", "net", "run", "env", "sys"] as const;
  return Object.fromEntries(kinds.map((kind) => [kind, grants.flatMap((grant) => grant[kind] ?? [])]));
}

/** Adds `source` to a tool when there are several. A read defaults to `main`, and a change must name its source. */
function withSources<Source>(
  tool: AnyTool<Source>,
  sources: Sources<Source>,
  toolset: string,
): AnyTool<Sources<Source>> {
  const names = Object.keys(sources);
  const changes = tool.effect === "changes";
  const choice = z.enum(names);
  const source = changes || !names.includes("main") ? choice : choice.default("main");
  const allowWrites = (name: string): string =>
    `Pass --write ${toolset}, or set write = true under [${toolset}.${name}]`;
  return {
    ...tool,
    input: names.length > 1 ? { ...tool.input, source } : tool.input,
    needs: () => changes && !names.some((name) => sources[name].write) ? allowWrites(names[0]) : undefined,
    run(input, context) {
      const name = String(input.source ?? names[0]);
      if (changes && !sources[name].write) {
        throw new ToolError("denied", `The source "${name}" is read-only`, allowWrites(name));
      }
      return tool.run(input, { ...context, settings: sourceOf(sources[name]) });
    },
  };
}
