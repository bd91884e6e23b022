import { basename, dirname } from "node:path";
import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { absolutePath } from "#base/paths.ts";
import { isSecretName } from "#base/secrets/names.ts";
import { requireKind } from "#sdk/file_info.ts";
import { type Program, runProgram } from "#sdk/programs.ts";
import type { Declaration, Kind, Values } from "./declaration.ts";
import { checkPlaces, fill, fillValue, placesIn } from "./template.ts";

/** A program that the host has found, and the templates of its arguments and variables. */
interface Command {
  program: Program;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

const INTERPRETER = /^((ba|da|z|k|fi)?sh|python[\d.]*|node|perl|ruby|php)$/;
const SCRIPT_FLAG = /^(-[a-z]*[ce]|--eval)$/;
const CODE_OPTION = /^(-[a-z]*c[a-z]*|-[pr]|--print)$/;
const SPACE_OR_QUOTE = /[\s"'`]/;
const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;
const COMPLAINT_CHARS = 2_000;

/** Checks a declared command and finds its program, in the host. */
export function prepareCommand(declaration: Declaration): Command {
  const { name, keys: { command, cwd, env = {} }, host, fault } = declaration;
  const [typed, ...args] = command!;
  for (const key of ["command", "env"]) checkPlaces(declaration, [key]);
  if (placesIn(typed).length) {
    throw fault(["command"], `an argument would choose the program of ${name}`, "Write it out");
  }
  const option = args.find((part) => /^-+\{[a-z]/i.test(part));
  if (option) {
    throw fault(["command"], `"${option}" would let an argument name an option`, "Write it as --option={name}");
  }
  if (scriptsIn(command!).some((script) => placesIn(script).length)) {
    const remedy = `Pass it after the script, as in ["sh", "-c", 'echo "$1"', "sh", "{name}"]`;
    throw fault(["command"], `an argument of ${name} would be run as code`, remedy);
  }
  refuseEmbeddedParams(declaration);
  const folder = dirname(host.asWritten(["tools", name, "command"]).file);
  const program = host.program(typed.includes("/") ? absolutePath(typed, folder) : typed);
  if (!program) {
    throw new ToolError(
      "unavailable",
      `The program "${typed}" of ${name} was not found`,
      "Install it, or give its full path",
    );
  }
  if (cwd) requireKind({ path: cwd, real: cwd }, "folder");
  for (const [variable, value] of Object.entries(env)) if (isSecretName(variable)) host.secret(value);
  return { program, env, args, cwd: cwd ?? host.project ?? folder };
}

/**
 * No list of interpreters is complete, so any element with spaces or quotes is treated as code. Only this tool fails.
 */
function refuseEmbeddedParams({ name, keys, fault }: Declaration): void {
  if (keys.allow_embedded_params) return;
  const [place] = keys.command!.filter((element) => SPACE_OR_QUOTE.test(element)).flatMap(placesIn);
  if (!place) return;
  const { message } = fault(
    ["command"],
    `{${place}} stands in an element with spaces or quotes, so ${name} could run its value as code`,
    `Pass it as an element of its own or in "env". If the program takes that element as plain text, ` +
      `set allow_embedded_params = true under [tools.${name}]`,
  );
  throw ToolError.from({ code: "denied", message });
}

/** The elements of a command that an interpreter may take as code, as with `sh -c`. */
function scriptsIn(command: string[]): string[] {
  const start = command.findIndex((part) => INTERPRETER.test(basename(part)));
  if (start < 0) return [];
  const args = command.slice(start + 1);
  const flag = args.findIndex((part) => SCRIPT_FLAG.test(part));
  // In `bash -e -o pipefail -c SCRIPT`, the script is the first element that is neither an option nor the value of -o.
  const operand = args.findIndex((part, at) => !/^[-+]/.test(part) && !/^[-+][a-z]*o$/i.test(args[at - 1] ?? ""));
  const takesCode = operand > 0 && args.slice(0, operand).some((option) => CODE_OPTION.test(option));
  return [...flag < 0 ? [] : args.slice(flag + 1, flag + 2), ...takesCode ? [args[operand]] : []];
}

/** A tool made from a command. */
export const command: Kind<Command, { stdout: string; stderr: string; truncated_output: boolean }> = {
  grant: ({ program }) => ({ run: [program.path] }),
  paged: "stdout",
  async run({ program: found, args, env, cwd }, { values }, { signal }) {
    const variables = Object.entries(env).map(([name, template]) => [name, fill(template, values) ?? ""]);
    const program = { ...found, env: { ...found.env, ...Object.fromEntries(variables) } };
    const { code, stdout, stderr, truncated } = await runProgram(program, argumentsFor(args, values), {
      signal,
      cwd,
      maxBytes: MAX_OUTPUT_BYTES,
    });
    if (code === 0 || truncated) return { stdout, stderr: lastWords(stderr), truncated_output: truncated };
    const errorOutput = lastWords(stderr) || lastWords(stdout) || "it printed nothing";
    const happened = `${basename(program.path)} exited with ${code}: ${errorOutput}`;
    throw new ToolError("unavailable", happened, "Check the arguments, or run the command by hand");
  },
  render: ({ stdout, stderr, truncated_output }) =>
    [
      stdout.trimEnd(),
      stderr && `[stderr] ${stderr}`,
      truncated_output && `[The program was stopped after ${formatBytes(MAX_OUTPUT_BYTES)} of output]`,
    ].filter(Boolean).join("\n") || "Done, with no output",
  check: ({ program }) => `Runs ${program.path}; it was not tried`,
};

/** Each template gives one element, or one for each item of a list, or none when its argument is absent. */
export function argumentsFor(templates: string[], values: Values): string[] {
  let [optionsEnded, followsGap] = [false, false];
  return templates.flatMap((template) => {
    const filled = [fillValue(template, values) ?? []].flat().map(String);
    if (!optionsEnded && !template.startsWith("-") && filled.some((element) => element.startsWith("-"))) {
      const happened = `The argument "${placesIn(template)[0]}" starts with "-", and would be read as an option`;
      throw new ToolError("invalid_input", happened, `Give another value, or put "--" before it in the command`);
    }
    // If an element was left out just before it, "--" could be read as the value of an option.
    optionsEnded ||= template === "--" && !followsGap;
    followsGap = filled.length === 0;
    return filled;
  });
}

/** The end of a program's error output. It is cut between words, because half of a secret could not be masked. */
function lastWords(text: string): string {
  const whole = text.trim();
  return whole.length > COMPLAINT_CHARS ? whole.slice(-COMPLAINT_CHARS).replace(/^\S*/, "…") : whole;
}
