import { Command, Option } from "commander";
import { type Schema, schemaOf } from "#sdk/schema.ts";
import type { AnyToolset } from "#sdk/toolset.ts";
import { COMMON_FLAGS } from "../common_flags.ts";
import { flagsOf, kebab } from "./arguments.ts";
import type { Signature } from "./command.ts";

/** The first sentence of a description. */
export function summaryOf({ description }: { description: string }): string {
  return description.split(/(?<=\.) /)[0];
}

/** A command's name and positional arguments, such as `extract-pdf <path>`. */
export function usageOf({ name, input, positional = [] }: Signature): string {
  const { properties, required = [] } = schemaOf(input);
  const places = positional.map((place) => {
    const shown = properties[place]?.type === "array" ? `${place}...` : place;
    return required.includes(place.replace("...", "")) ? `<${shown}>` : `[${shown}]`;
  });
  return [kebab(name), ...places].join(" ");
}

/** An argument's help, in one line. */
export function explain(schema: Schema): string {
  const choices = schema.enum ?? schema.items?.enum;
  return [
    schema.description?.replace(/\.$/, ""),
    choices && `One of ${choices.join(", ")}`,
    String(schema.default ?? "") && `Default: ${schema.default}`,
  ].filter(Boolean).join(". ");
}

/** The help of one tool or command. */
export function commandHelp(signature: Signature): string {
  const page = new Command("toolbox").helpOption(false).usage(`${usageOf(signature)} [flags]`);
  const required = schemaOf(signature.input).required?.map((name) => `--${kebab(name)}`) ?? [];
  for (const { flag, schema } of flagsOf(signature)) {
    const notes = [explain(schema), schema.type === "array" && "May be repeated"];
    page.addOption(
      new Option(flag, [...notes, required.includes(flag.split(" ")[0]) && "Required"].filter(Boolean).join(". ")),
    );
  }
  return `${
    page.description(signature.description).helpInformation()
  }\nFor the flags of every command, see "toolbox --help".`;
}

/** The help of the whole program. */
export function programHelp(commands: Signature[], toolsets: AnyToolset[]): string {
  const page = new Command("toolbox").helpOption(false).helpCommand(false).usage(
    "<command or tool> [arguments] [flags]",
  )
    .description(
      "Tools for an AI coding agent, each toolset in a sandbox of its own. An MCP server and a command line.",
    );
  for (const [flag, description] of COMMON_FLAGS) page.option(flag, description);
  const list = (heading: string, signatures: Signature[]): void => {
    for (const signature of signatures) {
      page.command(kebab(signature.name)).helpGroup(heading).summary(summaryOf(signature));
    }
  };
  list("Commands:", [...commands, ...toolsets.flatMap(subcommandsOf)]);
  for (const { name, tools } of toolsets) list(`Tools of ${name}:`, tools);
  return `${page.helpInformation()}\nFor the arguments of one, see "toolbox <name> --help".`;
}

/** A toolset's commands under the names that they are typed with, such as `context export`. */
export function subcommandsOf({ commands = [] }: AnyToolset): Signature[] {
  // A no-break space, or commander would take the second word for an argument.
  return commands.map((tool) => ({ ...tool, name: tool.name.replace("_", "\u00a0") }));
}
