import assert from "node:assert/strict";
import { chmodSync, copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readArguments } from "#faces/cli/arguments.ts";
import { Machine, needing, runProgram, TOOLBOX } from "../harness.ts";
import { probeMachine } from "../probe/build.ts";

Deno.test("a tool takes its arguments by position, as flags or as JSON", async () => {
  await using machine = new Machine();
  machine.write("007", "one two three");
  machine.write("in.json", `\ufeff{"path": "007"}\r\n`);
  const ways = [["word-count", "007"], ["word_count", "--path=007"], ["word-count", "--input", "@in.json"]];
  for (const args of ways) assert.equal((await machine.json(args)).words, 3);
  assert.equal((await machine.json(["word-count", "--input", "-"], { stdin: `{"path": "007"}` })).words, 3);
});

Deno.test("a wrong call exits 2 and names the nearest right one; a failure exits 1", async () => {
  await using machine = new Machine();
  const cases = [
    [["word-cuont"], 2, /Did you mean "word-count"/],
    [["word-count", "--pth", "a"], 2, /no flag --pth\. Did you mean "--path"/],
    [["--toolset", "pdf", "tools"], 2, /Did you mean "--toolsets"/],
    [["tools", "--toolsets", "pfd,system"], 2, /no toolset "pfd"/],
    [["word-count"], 2, /"path" of word_count is missing/],
    [["word-count", "missing.txt"], 1, /missing\.txt does not exist/],
  ];
  for (const [args, code, message] of cases) {
    const result = await machine.run(args);
    assert.deepEqual([result.code, result.stdout], [code, ""], result.stderr);
    assert.match(result.stderr, /^ERROR: /);
    assert.match(result.stderr, message);
  }
  assert.equal(JSON.parse((await machine.run(["word-count", "missing.txt", "--json"])).stdout).error.code, "not_found");
});

Deno.test("help, the version, the tools and their grants are shown", async () => {
  await using machine = new Machine();
  assert.match((await machine.run(["--version"])).stdout, /^toolbox \d+\.\d+\.\d+\n$/);
  assert.match((await machine.run(["--help"])).stdout, /install .*extract-pdf /s);
  assert.match((await machine.run(["extract-pdf", "--help"])).stdout, /--pages <value>/);
  const query = (await machine.json(["tools"], { env: { DATABASE_URL: "postgres://127.0.0.1:1/app" } })).tools
    .find(({ name }) => name === "pg_query");
  assert.equal(query.on, false, "a variable alone turns no service on");
  assert.match(query.turn_on, /--toolsets \+postgres/);
  const { pdf } = await machine.json(["permissions", "extract_pdf"]);
  assert.deepEqual([pdf.net, pdf.run, pdf.env], [[], [], []]);
  assert.deepEqual(pdf.write, [join(machine.home, ".cache/toolbox/toolsets/pdf")]);
});

Deno.test("a config is layered, and a fault in it is named by file and line", async () => {
  await using machine = new Machine();
  machine.write("logs/app.log", "from the project\n");
  machine.config(`\ufeff[system]\r\nlogs.app = "/missing"\r\nlogs.own = "${machine.write("own.log", "own\n")}"\r\n`);
  machine.write("config/toolbox.toml", `system.logs.app = "../logs/app.log"`);
  const tail = async (name) => (await machine.json(["log-tail", name, "--config", "config/toolbox.toml"])).lines;
  assert.deepEqual([await tail("app"), await tail("own")], [["from the project"], ["own"]]);

  machine.write("toolbox.toml", `# planted\n\n[system]\nlgos.app = "x"`);
  assert.equal((await machine.run(["tools"])).code, 0, "none is picked up from the working folder");
  const { code, stderr } = await machine.run(["tools", "--config", "toolbox.toml"]);
  assert.equal(code, 2);
  assert.match(stderr, /toolbox\.toml:4: the key "system\.lgos" is unknown\. Did you mean "logs"\?/);
  machine.config(`timeout = 5\npassword = "planted-0451`);
  assert.match(
    (await machine.run(["tools"])).stderr,
    /^ERROR: \S+config\.toml:2: this is not valid TOML(?!.*planted)/s,
  );
});

Deno.test("secrets.env is used only with mode 600", async () => {
  await using machine = await probeMachine();
  machine.config(`probe.secret = "\${KEPT}"`);
  assert.match((await machine.run(["tell-secret"])).stderr, /config\.toml:1: \$\{KEPT\} is not set/);
  const secrets = machine.write(join(machine.home, ".config/toolbox/secrets.env"), "KEPT='planted-0451'\r\n", 0o644);
  assert.match((await machine.run(["tell-secret"])).stderr, /chmod 600/);
  chmodSync(secrets, 0o600);
  assert.match((await machine.json(["tell-secret"])).text, /^\*\*\* /);
});

Deno.test("progress is drawn on a terminal, and only there", needing("script"), async () => {
  await using machine = await probeMachine();
  const line = [...machine.command, "make", "--output", "a.txt"].join(" ");
  const flags = Deno.build.os === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qec", line, "/dev/null"];
  const { stdout } = await runProgram("script", flags, { cwd: machine.project, env: { HOME: machine.home } });
  assert.match(stdout, /█+ 1\/1/);
  assert.equal((await machine.run(["make", "--output", "b.txt"])).stderr, "");
});

Deno.test("the file works alone, with nothing on PATH and an empty home", async () => {
  await using machine = new Machine();
  machine.command = [machine.path("tool box")];
  copyFileSync(TOOLBOX, machine.command[0]);
  rmSync(join(machine.home, ".cache"), { recursive: true });
  machine.write("notes/plan.md", "# Plan\n\nThe launch moves to Thursday.\n");
  await machine.json(["create-pdf", "notes/plan.md", "--output", "plan.pdf"]);
  assert.match((await machine.run(["extract-pdf", "plan.pdf"])).stdout, /launch moves to Thursday/);
  assert.match((await machine.json(["ocr", "plan.pdf", "--engine", "embedded"])).text, /launch moves to Thursday/);
  assert.equal((await machine.json(["recall", "when is the launch?", "--notes", "notes"])).results[0].title, "Plan");
  assert.match((await machine.run(["service-status"])).stderr, /systemd/);
});

Deno.test("a long whole number in JSON on the command line keeps its digits", () => {
  const signature = { name: "add", description: "", input: { data: z.record(z.string(), z.unknown()) } };
  const { given } = readArguments(signature, ["--data", '{"id": 9007199254740993, "tries": 2}'], []);
  assert.deepEqual(given, { data: { id: "9007199254740993", tries: 2 } });
});

Deno.test("--toolsets -NAME leaves one out, also across installs", async () => {
  await using machine = new Machine();
  const names = await (await machine.serve(["--toolsets", "-pdf,+env"])).toolNames();
  assert.deepEqual(["extract_pdf", "env_check", "task_add"].map((name) => names.includes(name)), [false, true, true]);
  await machine.json(["install", "cursor", "--toolsets", "-pdf"]);
  const { entry } = await machine.json(["install", "cursor", "--toolsets", "-code", "--dry-run"]);
  assert.equal(entry.args[entry.args.indexOf("--toolsets") + 1], "-pdf,-code");
});
