import { type Failure, toFailure, ToolError, UsageError } from "#base/errors.ts";
import { type AnyTool, defineTool, type Grant, type Host, offset } from "#sdk";
import { command, prepareCommand } from "./command.ts";
import type { Declaration, Kind } from "./declaration.ts";
import { http, isPlainRead, prepareHttp } from "./http.ts";
import type { ParameterKeys, ToolKeys } from "./keys.ts";
import { module } from "./module/kind.ts";
import { listingOf, prepareModule } from "./module/prepare.ts";
import { checkParameters, schemaFor } from "./parameters.ts";
import { type PostgresConfig, prepareSql, sql } from "./sql.ts";

type KindName = "http" | "sql" | "command" | "module";

/** A declared tool as plain data. It has either its target, or the reason why it cannot run. */
export interface Declared {
  name: string;
  description: string;
  params: Record<string, ParameterKeys>;
  changes: boolean;
  kind: KindName;
  target?: unknown;
  problem?: Failure;
  /** Set for a module whose description has not yet been read in its sandbox. */
  undescribed?: string;
}

const KINDS = { http, sql, command, module } as Record<KindName, Kind<unknown, object>>;
/** The keys that only some kinds take. */
const KEYS_OF_KINDS: [keyof ToolKeys, KindName[]][] = [
  ["cwd", ["command"]],
  ["allow_embedded_params", ["command"]],
  ["env", ["command", "module"]],
  ["allow", ["module"]],
];
const NAME = /^[a-z][\w-]{0,63}$/i;

/** Validates each declaration. An invalid one stops the program. Any other problem fails only its own tool. */
export function declare(
  config: { tools?: Record<string, ToolKeys>; postgres?: PostgresConfig },
  host: Host,
): Declared[] {
  const taken = new Set(host.reserved.tools);
  return Object.entries(config.tools ?? {}).map(([name, keys]) => {
    const fault: Declaration["fault"] = (key, happened, remedy) =>
      host.configError(["tools", name, ...key], happened, remedy);
    const declaration = { name, keys, host, fault };
    const problem = host.unset(["tools", name]);
    if (!NAME.test(name)) throw fault([], `"${name}" cannot name a tool`, "Use up to 64 letters, digits and _");
    if (taken.has(name.replaceAll("-", "_"))) throw fault([], `the name "${name}" is in use`, "Rename the tool");
    taken.add(name.replaceAll("-", "_"));
    checkParameters(declaration);
    const kind = kindOf(declaration);
    const declared = {
      name,
      description: keys.description ?? `A tool from ${keys.module}, which cannot be loaded`,
      params: keys.params ?? {},
      changes: keys.write ?? (keys.http ? !isPlainRead(keys.http) : false),
      kind,
    };
    if (problem) return { ...declared, problem };
    try {
      if (kind === "module") return { ...declared, ...declareModule(declaration) };
      return {
        ...declared,
        target: { http: prepareHttp, sql: prepareSql, command: prepareCommand }[kind](declaration, config.postgres),
      };
    } catch (error) {
      if (error instanceof UsageError) throw error;
      return { ...declared, problem: toFailure(error) };
    }
  });
}

/** The config's own description and parameters, if it has any, win over the module's. */
function declareModule(declaration: Declaration): Partial<Declared> {
  const { keys } = declaration;
  const target = prepareModule(declaration);
  const { description = "", params = {}, write, undescribed } = listingOf(target, declaration);
  const changes = Boolean(keys.write || write);
  return { target, description: keys.description ?? description, params: keys.params ?? params, changes, undescribed };
}

function kindOf({ name, keys, fault }: Declaration): KindName {
  const [kind, second] = (Object.keys(KINDS) as KindName[]).filter((kind) => keys[kind]);
  if (!kind) throw fault([], `${name} does not say what it does`, `Add "http", "sql", "command" or "module"`);
  if (second) throw fault([second], `${name} has both "${kind}" and "${second}"`, "Keep one, or make two tools");
  const stray = KEYS_OF_KINDS.find(([key, kinds]) => keys[key] && !kinds.includes(kind));
  if (stray) {
    throw fault([stray[0]], `"${stray[0]}" is for a ${stray[1].join(" or a ")}, and ${name} has none`, "Remove it");
  }
  if (kind !== "module" && !keys.description) {
    throw fault([], `${name} has no "description"`, "Say what it does and returns");
  }
  return kind;
}

/** The one host, database or program that a tool may reach. */
export function grantOf({ kind, target, changes, problem }: Declared): Partial<Grant> {
  return problem ? {} : KINDS[kind].grant(target, changes);
}

/** A tool's kind, or the error that says why it cannot run. */
export function usableKind({ kind, problem }: Declared): Kind<unknown, object> {
  if (problem) throw ToolError.from(problem);
  return KINDS[kind];
}

/** The tool that a declaration makes. */
export function toolOf(declared: Declared): AnyTool {
  const { name, description, params, changes, target } = declared;
  const { paged, render } = KINDS[declared.kind];
  // Asking for the next page runs the tool again, so a tool that makes changes has no paging.
  const pages = !changes && !("offset" in params);
  const startOf = (input: Record<string, unknown>): number => pages ? Number(input.offset ?? 0) : 0;
  const entries = Object.entries(params);
  return defineTool({
    name,
    description,
    effect: changes ? "changes" : "reads",
    openWorld: declared.kind === "command" || declared.kind !== "sql" && Boolean(grantOf(declared).net?.length),
    input: { ...Object.fromEntries(entries.map(([name, keys]) => [name, schemaFor(keys)])), ...pages && { offset } },
    positional: entries.filter(([, keys]) =>
      keys.required !== false && keys.default === undefined && keys.type !== "array"
    )
      .map(([name]) => name),
    paged: pages ? paged : undefined,
    narrow: changes ? "The change was made" : undefined,
    run(input: Record<string, unknown>, context) {
      const values = Object.fromEntries(entries.map(([name]) => [name, input[name]]));
      return usableKind(declared).run(target, { values, offset: startOf(input), changes }, context);
    },
    render: (data, input, view) => render(data, view, startOf(input)),
  });
}
