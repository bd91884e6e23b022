import { Command, CommanderError, Option } from "commander";
import { UsageError } from "#base/errors.ts";
import { MIN_OUTPUT_CHARS } from "#sdk/config_keys.ts";
import type { Options } from "#host/config/options.ts";

/** The flags of every command, with their help. */
export const COMMON_FLAGS: [flag: string, description: string][] = [
  ["--config <file>", "Lay a config file over the user's; may be repeated"],
  ["--no-user-config", "Ignore the user's config file"],
  ["--toolsets <a,b>", "Exactly these toolsets; +a adds to the defaults, and -a takes from them"],
  ["--write <a,b>", "Let these toolsets change services or notes"],
  ["--root <dir>", "Add a folder that tools may use"],
  ["--no-default-roots", "Leave out the project, the temporary folders and the notes"],
  ["--notes <dir>", "Add a folder of notes"],
  ["--workflows <path>", "Add a folder or a file of workflows"],
  ["--project <dir>", "Anchor context, code and env here, in place of the git root"],
  ["--timeout <seconds>", "A call's deadline"],
  ["--max-output-chars <n>", "The longest text sent over MCP"],
  ["--json", "Print the data, in place of the text"],
  ["--help", "Explain the program, or one command"],
  ["--version", "Print the version"],
];

/** Takes the given flags out of a command line. Each flag with a value collects all its values. */
export function parseFlags(flags: string[], args: string[]): { values: Record<string, unknown>; rest: string[] } {
  const parser = new Command().helpOption(false).exitOverride().configureOutput({ writeErr: () => {} });
  for (const flag of flags) {
    const option = new Option(flag);
    parser.addOption(option.required ? option.argParser((value, all: string[] = []) => [...all, value]) : option);
  }
  try {
    const { operands, unknown } = parser.parseOptions(args);
    const named = parser.options.map((option) => [option.long!.replace(/^--(no-)?/, ""), option.attributeName()]);
    const values = Object.fromEntries(named.map(([name, attribute]) => [name, parser.getOptionValue(attribute)]));
    return { values, rest: [...operands, ...unknown] };
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    throw new UsageError(`The flag ${/--[\w-]+/.exec(error.message)?.[0]} has no value`, "Put one after it");
  }
}

/** Splits a command line into the common flags, wherever they stand, and the rest. */
export function parseCommonFlags(
  args: string[],
): { options: Options; help: boolean; version: boolean; rest: string[] } {
  const spelledOut = args.map((arg) => arg === "-h" ? "--help" : arg === "-V" ? "--version" : arg);
  const { values, rest } = parseFlags(COMMON_FLAGS.map(([flag]) => flag), spelledOut);
  const all = (flag: string): string[] => values[flag] as string[] ?? [];
  const names = (flag: string): string[] => all(flag).flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);
  const number = (flag: string, least: number): number | undefined => {
    const typed = all(flag).at(-1);
    if (typed === undefined) return undefined;
    if (Number(typed) >= least) return Number(typed);
    throw new UsageError(`--${flag} cannot be "${typed}"`, `Give a number, at least ${least}`);
  };
  const options = {
    config: all("config"),
    userConfig: values["user-config"] !== false,
    toolsets: values.toolsets ? names("toolsets") : undefined,
    write: names("write"),
    root: all("root"),
    defaultRoots: values["default-roots"] !== false,
    notes: all("notes"),
    workflows: all("workflows"),
    project: all("project").at(-1),
    timeout: number("timeout", 0.01),
    maxOutputChars: number("max-output-chars", MIN_OUTPUT_CHARS),
    json: values.json === true,
  };
  return { options, help: values.help === true, version: values.version === true, rest };
}
