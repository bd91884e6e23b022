import { type Schema, schemaOf } from "#sdk/schema.ts";
import { COMMON_FLAGS, parseCommonFlags } from "../common_flags.ts";
import { flagsOf, kebab } from "./arguments.ts";
import type { Invocation, Signature } from "./command.ts";

/** Each script asks toolbox for the candidates, so declared tools complete too. With none, it offers file names. */
export const SCRIPTS = {
  bash: `_toolbox() {
  local IFS=$'\\n'
  COMPREPLY=($("\${1/#\\~/$HOME}" completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _toolbox toolbox`,
  zsh: `#compdef toolbox
_toolbox() {
  local -a found
  found=(\${(f)"$(\${~words[1]} completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -- $found; else _files; fi
}
if [[ $funcstack[1] == _toolbox ]]; then _toolbox "$@"; else compdef _toolbox toolbox; fi`,
  fish: `function __toolbox_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l found ($words[1] completion fish -- $words[2..] "$typed" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$typed"
    end
end
complete -c toolbox -f -a '(__toolbox_complete)'`,
};

/** What the last of the words could become. None means that a path, or free text, goes there. */
export function candidatesFor(words: string[], invocation: Invocation): string[] {
  const [typed, before] = [words.at(-1)!, words.slice(0, -1)];
  return choicesAfter(before, typed, invocation).filter((choice) => choice.startsWith(typed));
}

function choicesAfter(before: string[], typed: string, invocation: Invocation): string[] {
  const { toolsets, commands } = invocation;
  const toolsetNames = toolsets.map(({ name }) => name);
  const flagName = (flag: string): string => flag.split(" ")[0];
  const last = before.at(-1);
  if (last === "--toolsets" || last === "--write") {
    return toolsetNames.map((name) => /^(.*,)?\+?/.exec(typed)![0] + name);
  }
  if (COMMON_FLAGS.some(([flag]) => flag.startsWith(`${last} <`))) return [];

  const { options, rest: [name, ...given] } = parseCommonFlags(before);
  const tools = invocation.catalog("cli", options).entries.map(({ tool }) => tool);
  const spell = (name: string): string => typed.includes("_") ? name : kebab(name);
  const common = COMMON_FLAGS.map(([flag]) => flagName(flag));
  if (name === undefined || name === "help") {
    const groups = toolsets.filter(({ commands }) => commands);
    return typed.startsWith("-") ? common : [...commands, ...groups, ...tools].map(({ name }) => spell(name));
  }
  const group = toolsets.find((toolset) => toolset.name === name)?.commands;
  if (group && given.length === 0) return group.map((tool) => tool.name.slice(name.length + 1));
  const wanted = kebab(group ? `${name}-${given.shift()}` : name);
  const signature = [...commands, ...tools, ...group ?? []].find(({ name }) => kebab(name) === wanted);
  if (!signature) return [];

  const flags = flagsOf(signature);
  const valued = (word?: string): Schema | undefined => flags.find(({ flag }) => flag.startsWith(`${word} <`))?.schema;
  if (valued(last)) return valuesOf(valued(last));
  if (typed.startsWith("-")) return [...flags.map(({ flag }) => flagName(flag)), ...common];
  if (name === "permissions") return [...toolsetNames, ...tools.map(({ name }) => spell(name))];
  const placed = given.filter((word, index) => !word.startsWith("-") && !valued(given[index - 1]));
  return valuesOf(positionalAt(signature, placed.length));
}

function positionalAt({ input, positional = [] }: Signature, index: number): Schema | undefined {
  return schemaOf(input).properties[positional[index]];
}

function valuesOf(schema: Schema | undefined): string[] {
  return (schema?.enum ?? schema?.items?.enum ?? []).map(String);
}
