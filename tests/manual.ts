// The examples in the manual, for the tests that run them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Machine, PROJECT, runProgram, TOOLBOX } from "./harness.ts";

/** The fenced blocks of one language in a page, such as "docs/team.md". */
export function examplesIn(page: string, language: string) {
  const text = readFileSync(join(PROJECT, page), "utf8");
  return [...text.matchAll(/^```(\w+)\n([^]*?)^```/gm)].filter(([, kind]) => kind === language).map(([, , code]) =>
    code
  );
}

/** Types a page's `toolbox …` lines into a shell on the machine, in order. Each must succeed, or with --check exit 3. */
export async function runExamples(machine: Machine, page: string) {
  const lines = examplesIn(page, "sh").flatMap((code) => code.replaceAll("\\\n", "").split("\n"));
  for (const line of lines.filter((line) => line.startsWith("toolbox "))) {
    const script = `toolbox() { '${TOOLBOX}' "$@"; }; ${line}`;
    const options = { cwd: machine.project, clearEnv: true, env: machine.env };
    const { code, stdout, stderr } = await runProgram("/bin/sh", ["-c", script], options);
    assert.ok(code === 0 || (code === 3 && line.includes("--check")), `${page}: ${line}\n${stdout}${stderr}`);
  }
}
