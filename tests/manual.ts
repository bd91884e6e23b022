// Runs the examples in the manual, and compares their output with what the page shows. docs/testing.md has the rules.
import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Machine, PROJECT, runProgram, TOOLBOX } from "./harness.ts";

/** When this is set, an output that differs is written into the page, and the test does not fail. */
export const UPDATING = Deno.env.get("TOOLBOX_UPDATE_MANUAL") === "1";

/** Values that differ between runs. One that a page shows stands for any other of its kind. */
const VARYING = {
  time: /\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?|\b\d\d:\d\d:\d\d\b/g,
  duration: /\b\d+(?:\.\d+)? ?(?:ms|s|m|h|d)\b(?: \d+[smh]\b)?/g,
  size: /\b\d+(?:\.\d+)? [KMGT]?B\b/g,
  address: /\b127\.0\.0\.1:\d+/g,
};

/** A command that would reach a model's hub. No test does that. */
const DOWNLOAD = /models get(?!.*--(?:from|mirror))/;

const FENCED_BLOCK = /^```(\w+)\n([^]*?)^```/gm;
/** A command after its prompt, which a backslash may continue, and the lines up to the next prompt. */
const COMMAND_AND_OUTPUT = /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm;

/** The fenced blocks of one language in a page, such as "docs/team.md". */
export function examplesIn(page: string, language: string) {
  const text = readFileSync(join(PROJECT, page), "utf8");
  return [...text.matchAll(FENCED_BLOCK)].filter(([, kind]) => kind === language).map(([, , code]) => code);
}

/** Whether an output is the one that a page shows. There, "…" stands for any text, or alone for any lines. */
export function isShownAs(output: string, shown: string) {
  const pattern = withoutVaryingValues(shown).split("\n").map((line) =>
    line.trim() === "…" ? "(?:.*\n)*" : `${line.split("…").map(RegExp.escape).join(".*")}\n`
  );
  return new RegExp(`^${pattern.join("")}$`).test(`${withoutVaryingValues(output)}\n`);
}

function withoutVaryingValues(text: string) {
  for (const [kind, pattern] of Object.entries(VARYING)) text = text.replace(pattern, `<${kind}>`);
  return text.replace(/ +$/gm, "");
}

/** Writes the machine's folders as the manual does. */
export function withManualPaths(machine: Machine, text: string) {
  return text.replaceAll(machine.project, "/home/you/app").replaceAll(machine.home, "/home/you");
}

/** Types a page's examples into a shell on the machine, in order, and checks each. */
export async function runExamples(machine: Machine, page: string) {
  const text = readFileSync(join(PROJECT, page), "utf8");
  let updated = "", copiedTo = 0;
  for (const { 1: language, 2: code, index } of text.matchAll(FENCED_BLOCK)) {
    if (language === "sh") await runCommands(machine, page, code);
    if (language !== "console") continue;
    const start = text.indexOf("\n", index) + 1;
    updated += text.slice(copiedTo, start) + await runTranscript(machine, page, code);
    copiedTo = start + code.length;
  }
  if (UPDATING) writeFileSync(join(PROJECT, page), updated + text.slice(copiedTo));
}

/** Runs the `toolbox …` lines of a block that shows no output. */
export async function runCommands(machine: Machine, page: string, code: string) {
  const lines = code.replaceAll("\\\n", "").split("\n");
  for (const command of lines.filter((line) => line.startsWith("toolbox ") && !DOWNLOAD.test(line))) {
    const { output, succeeded } = await runInShell(machine, command);
    assert.ok(succeeded, `${page}: ${command}\n${output}`);
  }
}

/** Runs the commands of a block that shows their output, and returns the block as it should be. */
async function runTranscript(machine: Machine, page: string, transcript: string) {
  assert.ok(transcript.startsWith("$ "), `${page}: a console block must start with a command`);
  let updated = "";
  for (const [, command, shown] of transcript.matchAll(COMMAND_AND_OUTPUT)) {
    const { output, succeeded } = await runInShell(machine, command);
    const matches = isShownAs(output, shown);
    updated += `$ ${command}\n${matches ? shown : output}`;
    if (UPDATING) continue;
    if (!matches) assert.equal(`${page}: ${command}\n${output}`, `${page}: ${command}\n${shown}`);
    assert.ok(succeeded || shown.includes("ERROR"), `${page}: ${command} failed\n${output}`);
  }
  return updated;
}

async function runInShell(machine: Machine, command: string) {
  assert.doesNotMatch(command, DOWNLOAD, "Show a download in an sh block, where it is not run");
  const link = join(machine.env.PATH, "toolbox");
  if (!existsSync(link)) symlinkSync(TOOLBOX, link);
  const options = { cwd: machine.project, clearEnv: true, env: machine.env };
  const { code, stdout } = await runProgram("/bin/sh", ["-c", `exec 2>&1; ${command}`], options);
  const succeeded = code === 0 || (code === 3 && command.includes("--check"));
  return { output: withManualPaths(machine, stdout), succeeded };
}
