import { ERROR_CODES } from "#base/errors.ts";
import { type Schema, schemaOf } from "#sdk/schema.ts";
import type { AnyToolset } from "#sdk/toolset.ts";
import { configShape } from "#host/config/load.ts";
import { commands } from "#faces/cli/commands/mod.ts";
import { COMMON_FLAGS } from "#faces/common_flags.ts";

const NEEDS = ", which needs: ";
const NO_ARGUMENTS = "nothing";
/** The parts of a line that are not names: its first word, the required arguments, a type, and a position. */
const NOT_A_NAME = /^\w+[ .]|(, which needs|: \w+$).*|, position \d+:/g;

/** All that callers may rely on, one promise to a line. */
export function contractOf(toolsets: AnyToolset[]): string[] {
  const tools = toolsets.flatMap(({ tools, commands = [] }) => [...tools, ...commands]);
  return [
    ...toolsets.map(({ name }) => `toolset ${name}`),
    ...[...commands, ...tools].flatMap(({ name, input, positional = [] }) => {
      const schema = schemaOf(input);
      return [
        `call ${name}${NEEDS}${schema.required?.join(" ") ?? NO_ARGUMENTS}`,
        ...positional.map((argument, at) => `call ${name}, position ${at + 1}: ${argument}`),
        ...placesIn(schema, `call ${name}`),
      ];
    }),
    ...COMMON_FLAGS.map(([flag]) => `flag ${flag.split(" ")[0]}`),
    ...placesIn(schemaOf(configShape(toolsets)), "config"),
    ...ERROR_CODES.map((code) => `error ${code}`),
  ];
}

/**
 * The promised lines that the current contract breaks, by removing a name or a choice, changing a type, moving a
 * positional argument or requiring another argument. Requiring fewer arguments breaks no caller.
 */
export function brokenPromises(promised: string[], current: string[]): string[] {
  const lines = new Set(current);
  const requiredNow = new Map(current.filter((line) => line.includes(NEEDS)).map(parseNeeds));
  return promised.filter((line) => {
    if (!line.includes(NEEDS)) return !lines.has(line);
    const [call, requiredThen] = parseNeeds(line);
    return !requiredNow.get(call)?.isSubsetOf(requiredThen);
  });
}

/** The broken promises that no upgrade step explains. A step must name both the tool and what it lost, in backticks. */
export function withoutUpgradeStep(broken: string[], changelog: string): string[] {
  const steps = /^### Upgrade steps\n([^]*?)(?=^##{1,2} )/m.exec(changelog)?.[1].split(/^- /m) ?? [];
  const codeInSteps = steps.map((step) => new Set(step.match(/`[^`]+`/g)?.flatMap(namesIn)));
  return broken.filter((line) => {
    const names = namesIn(line.replace(NOT_A_NAME, " "));
    return !codeInSteps.some((code) => code.has(names[0]) && code.has(names.at(-1)!));
  });
}

function namesIn(text: string): string[] {
  return text.replaceAll("--", "").replaceAll("-", "_").match(/\w+/g) ?? [];
}

function parseNeeds(line: string): [call: string, required: Set<string>] {
  const [call, names] = line.split(NEEDS);
  return [call, new Set(names === NO_ARGUMENTS ? [] : names.split(" "))];
}

function placesIn(
  { type, enum: choices, properties = {}, items, additionalProperties: values, anyOf = [] }: Schema,
  place: string,
): string[] {
  const isTable = Object.keys(properties).length > 0;
  return [
    ...isTable || anyOf.length > 0 || items
      ? []
      : choices?.map((choice) => `${place} = ${choice}`) ?? [`${place}: ${type ?? "any"}`],
    ...Object.entries(properties).flatMap(([name, inner]) => placesIn(inner, `${place}.${name}`)),
    ...items ? placesIn(items, `${place}[]`) : [],
    ...typeof values === "object" ? placesIn(values, `${place}.*`) : [],
    ...anyOf.flatMap((choice) => placesIn(choice, place)),
  ];
}
