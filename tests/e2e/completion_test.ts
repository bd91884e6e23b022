import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { Machine, needing, TOOLBOX, until } from "../harness.ts";

const SET_UP = {
  bash: ["bash --norc", `source <(toolbox completion bash)`],
  zsh: ["zsh -f", `autoload -U compinit; compinit -u -D; source <(toolbox completion zsh)`],
  fish: ["fish --no-config", `toolbox completion fish | source`],
};

// What is typed before Tab, and the line that it should become.
const CASES = [
  ["extract-p", "extract-pdf"],
  ["--json extract-pdf --pag", "--json extract-pdf --pages"],
  ["extract-pdf --ocr al", "extract-pdf --ocr always"],
  ["install gem", "install gemini"],
  ["--toolsets pdf,prom", "--toolsets pdf,prometheus"],
  ["extract-pdf rep", "extract-pdf report.pdf"],
];

for (const [shell, [start, setUp]] of Object.entries(SET_UP)) {
  const options = { ignore: Deno.build.os !== "linux" || needing(shell, "script").ignore };
  Deno.test(`Tab completes tools, flags, values and files in ${shell}`, options, async () => {
    await using machine = new Machine([findProgram("script").path]);
    symlinkSync(TOOLBOX, join(machine.env.PATH, "toolbox"));
    machine.write("report.pdf", "");
    const env = { PATH: `${machine.env.PATH}:/usr/bin:/bin`, TERM: "xterm", LANG: "C.UTF-8" };
    const child = machine.spawn(["-qc", start, "/dev/null"], { stdin: "piped", stderr: "null", env });
    let screen = "";
    const write = (text) => void (screen += text);
    const shown = child.stdout.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
    const keys = child.stdin.getWriter();
    const type = async (line, expected) => {
      await keys.write(new TextEncoder().encode(`${line}\n`));
      await until(() => screen.includes(expected)).catch(() => assert.fail(`No "${expected}" in ${screen}`));
    };
    try {
      await type(`${setUp}; printf '%s%s\\n' rea dy`, "ready");
      // Control-A goes back to the start, to have the completed line printed and not run.
      for (const [typed, line] of CASES) {
        await type(`toolbox ${typed}\t\x01printf '<%s>' `, `toolbox ${line}`.replace(/(\S+) ?/g, "<$1>"));
      }
    } finally {
      await keys.write(new TextEncoder().encode("exit\n"));
      await Promise.all([keys.close(), child.status, shown]);
    }
  });
}
