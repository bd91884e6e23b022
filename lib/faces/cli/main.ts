import { toFailure, UsageError } from "#base/errors.ts";
import { nearest, suggest } from "#base/nearest.ts";
import { VERSION } from "#base/version.ts";
import type { AnyToolset } from "#sdk/toolset.ts";
import { parseArguments } from "#sdk/validate.ts";
import { Catalog, type Target } from "#host/catalog/catalog.ts";
import { Config } from "#host/config/load.ts";
import { type Options, RESERVED_TOOLS } from "#host/config/options.ts";
import { COMMON_FLAGS, parseCommonFlags } from "../common_flags.ts";
import { kebab, readArguments } from "./arguments.ts";
import type { Invocation, Program, Signature } from "./command.ts";
import { commands } from "./commands/mod.ts";
import { commandHelp, programHelp, subcommandsOf } from "./help.ts";
import { printFailure, runTool } from "./run_tool.ts";

/** Runs a command line, and returns its exit code. */
export async function runCommandLine(args: string[], program: Program): Promise<number> {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  try {
    return await dispatch(args.slice(0, end), args.slice(end + 1), program) ?? 0;
  } catch (thrown) {
    const error = toFailure(thrown);
    printFailure({ data: { error }, text: `ERROR: ${error.message}` }, args.slice(0, end).includes("--json"));
    return thrown instanceof UsageError ? 2 : 1;
  }
}

async function dispatch(args: string[], literal: string[], program: Program): Promise<number | void> {
  const { toolsets } = program;
  const { options, version, rest, ...flags } = parseCommonFlags(args);
  const help = rest[0] === "help" ? rest.shift() !== undefined : flags.help;
  if (version) return console.log(`toolbox ${VERSION}`);
  if (rest.length === 0 && (help || Deno.stdin.isTerminal())) return console.log(programHelp(commands, toolsets));

  const [name = "serve", ...words] = rest;
  const invocation = invocationOf(program, options);
  const command = commands.find((command) => command.name === name);
  if (command && !isDeclaredByUser(name, invocation)) {
    if (help) return console.log(commandHelp(command));
    return command.run(parseArguments(command, readArguments(command, words, literal).given), invocation);
  }

  const catalog = await invocation.describedCatalog("cli", name);
  const group = toolsets.find((toolset) => toolset.name === name && toolset.commands);
  if (group && help && words.length === 0) return console.log(subcommandsOf(group).map(commandHelp).join("\n\n"));
  const target = group && findSubcommand(group, words.shift() ?? "", catalog);
  const tool: Signature | undefined = target?.tool ?? catalog.lookUp(name)?.tool;
  if (!tool) throw unknownName(name, catalog);
  if (help) return console.log(commandHelp({ ...tool, name: target ? tool.name.replace("_", " ") : tool.name }));
  return await runTool({ name: tool.name, target, ...readArguments(tool, words, literal) }, catalog, invocation);
}

/** If the user has declared a tool with the name of a newer command, the tool wins. */
function isDeclaredByUser(name: string, invocation: Invocation): boolean {
  try {
    return !RESERVED_TOOLS.includes(name) && invocation.catalog("cli").lookUp(name) !== undefined;
  } catch {
    // The command may not need the config that is broken.
    return false;
  }
}

function invocationOf({ toolsets, replayed }: Program, options: Options): Invocation {
  const catalog: Invocation["catalog"] = (face, flags = options) =>
    new Catalog(toolsets, new Config(toolsets, flags), flags, { face });
  return {
    toolsets,
    replayed,
    options,
    commands,
    catalog,
    async describedCatalog(face, tool, flags) {
      const first = catalog(face, flags);
      const specs = tool === undefined ? first.specs : [first.lookUp(tool)?.spec ?? []].flat();
      const waiting = specs.filter(({ toolset, settings }) =>
        settings !== undefined && toolset.undescribed?.(settings)
      );
      if (waiting.length === 0) return first;
      await (await import("#host/describe.ts")).describeTools(waiting, first);
      return catalog(face, flags);
    },
    print(data, text) {
      // Remove control characters, so that a document cannot send escape sequences to the terminal.
      const shown = Deno.stdout.isTerminal() ? text.replace(/[^\P{Cc}\n\t]/gu, "") : text;
      console.log(options.json ? JSON.stringify(data, null, 2) : shown.replace(/\n$/, ""));
    },
  };
}

function findSubcommand(toolset: AnyToolset, word: string, catalog: Catalog): Target {
  const tool = toolset.commands!.find(({ name }) => name === `${toolset.name}_${word}`);
  if (tool) return { spec: catalog.sandboxSpecsOf(toolset)[0], tool };
  const known = toolset.commands!.map(({ name }) => name.slice(toolset.name.length + 1));
  throw new UsageError(`${toolset.name} has no command "${word}"`, suggest(word, known));
}

function unknownName(name: string, catalog: Catalog): UsageError {
  const seeHelp = `See "toolbox --help"`;
  if (name.startsWith("-")) {
    const [flag] = name.split("=");
    const [best] = nearest(flag, COMMON_FLAGS.map(([flag]) => flag.split(" ")[0]));
    return new UsageError(`There is no flag ${flag} before a command`, best ? `Did you mean "${best}"?` : seeHelp);
  }
  const names = [...commands, ...catalog.entries.map(({ tool }) => tool)].map(({ name }) => name);
  const [best] = nearest(name, names);
  const spelled = best && name.includes("-") ? kebab(best) : best;
  return new UsageError(`There is no tool or command "${name}"`, best ? `Did you mean "${spelled}"?` : seeHelp);
}
