// The flags of an installed server, and how those of a later `install` are laid over them.

import { absolutePath } from "#base/paths.ts";
import type { Options } from "#host/config/options.ts";
import { parseFlags } from "../common_flags.ts";

/** The values of each flag that is set, by its name without dashes. A switch has none. */
export type Flags = Partial<Record<FlagName, string[]>>;
type FlagName = typeof NAMES[number];

/** In the order in which they are written. */
const NAMES = [
  "config",
  "no-user-config",
  "toolsets",
  "write",
  "root",
  "no-default-roots",
  "notes",
  "workflows",
  "project",
  "timeout",
  "max-output-chars",
] as const;

/** The flags that `install` was given, with paths that hold from any folder. */
export function givenFlags(options: Options): Flags {
  const paths = (typed: string[]): string[] | undefined =>
    typed.length ? typed.map((path) => absolutePath(path)) : undefined;
  const value = (given: unknown): string[] | undefined => given ? [String(given)] : undefined;
  return {
    config: paths(options.config) ?? paths(value(Deno.env.get("TOOLBOX_CONFIG")) ?? []),
    "no-user-config": options.userConfig ? undefined : [],
    toolsets: value(options.toolsets?.join(",")),
    write: value(options.write.join(",")),
    root: paths(options.root),
    "no-default-roots": options.defaultRoots ? undefined : [],
    notes: paths(options.notes),
    workflows: paths(options.workflows),
    project: paths(options.project === undefined ? [] : [options.project]),
    timeout: value(options.timeout),
    "max-output-chars": value(options.maxOutputChars),
  };
}

/** Splits a server's arguments into these flags, with their values as written, and the rest. */
export function readFlags(args: string[]): { flags: Flags; rest: string[] } {
  const isSwitch = (name: string): boolean => name.startsWith("no-");
  const { values, rest } = parseFlags(NAMES.map((name) => isSwitch(name) ? `--${name}` : `--${name} <value>`), args);
  const switchValue = (name: string): [] | undefined => values[name.replace("no-", "")] === false ? [] : undefined;
  const flags = Object.fromEntries(NAMES.map((name) => [name, isSwitch(name) ? switchValue(name) : values[name]]));
  return { flags, rest };
}

/** The flags as arguments. */
export function writeFlags(flags: Flags): string[] {
  return NAMES.flatMap((name) => {
    const values = flags[name];
    return values?.length === 0 ? [`--${name}`] : values?.flatMap((value) => [`--${name}`, value]) ?? [];
  });
}

/** A flag that is given replaces its earlier values, and one that is not stays. */
export function layOver(earlier: Flags, given: Flags): Flags {
  const flags: Flags = Object.fromEntries(NAMES.map((name) => [name, given[name] ?? earlier[name]]));
  // An earlier config file may hold limits, so a new one is laid over it.
  if (earlier.config && given.config) {
    flags.config = [...earlier.config.filter((file) => !given.config!.includes(file)), ...given.config];
  }
  // Alone, "+a" would bring back the default toolsets that an earlier list left out.
  if (earlier.toolsets && given.toolsets && /^[+-]/.test(given.toolsets[0])) {
    const names = [...earlier.toolsets, ...given.toolsets].join(",").split(",");
    // If a toolset is named twice, the last mention wins.
    const words = [...new Map(names.map((name) => [name.replace(/^[+-]/, ""), name.replace("+", "")])).values()];
    const fromDefaults = /^[+-]/.test(names[0]);
    const kept = fromDefaults ? words : words.filter((word) => !word.startsWith("-"));
    flags.toolsets = [(fromDefaults && !kept[0].startsWith("-") ? "+" : "") + kept.join(",")];
  }
  return flags;
}

/** Those of the flags that can narrow what a server may do. */
export function limitsIn(flags: Flags): Flags {
  return {
    config: flags.config,
    "no-user-config": flags["no-user-config"],
    toolsets: /^\+[^-]*$/.test(flags.toolsets?.[0] ?? "") ? undefined : flags.toolsets,
    "no-default-roots": flags["no-default-roots"],
    root: flags["no-default-roots"] && flags.root,
  };
}

/** The arguments of `flags` that were not among the `given` ones. */
export function keptArguments(flags: Flags, given: Flags): string[] {
  const kept = NAMES.map((name) => {
    const values = flags[name]?.filter((value) => !given[name]?.includes(value));
    return [name, given[name] && !values?.length ? undefined : values];
  });
  return writeFlags(Object.fromEntries(kept));
}
