import assert from "node:assert/strict";
import { existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { Machine, TOOLBOX } from "../harness.ts";
import { makeToken, TeamServer } from "../servers/team.ts";

const APPLICATIONS = Deno.build.os === "darwin" ? "Library/Application Support" : ".config";
const DESKTOP = `${APPLICATIONS}/Claude/claude_desktop_config.json`;
// From each client's own docs: its project file, its user file, and the key of its servers.
const PLACES = {
  "claude-code": [".mcp.json", ".claude.json", "mcpServers"],
  "claude-desktop": [`../home/${DESKTOP}`, DESKTOP, "mcpServers"],
  cursor: [".cursor/mcp.json", ".cursor/mcp.json", "mcpServers"],
  vscode: [".vscode/mcp.json", `${APPLICATIONS}/Code/User/mcp.json`, "servers"],
  codex: [".codex/config.toml", ".codex/config.toml", "mcp_servers"],
  gemini: [".gemini/settings.json", ".gemini/settings.json", "mcpServers"],
};

const read = (file) => readFileSync(file, "utf8");
const parse = (file) => file.endsWith(".toml") ? parseToml(read(file)) : JSON.parse(read(file));

Deno.test("install writes each client's file at both scopes, with its flags, and tries the server", async () => {
  await using machine = new Machine();
  machine.write("my notes/a.md", "a note");
  for (const [client, [inProject, inHome, table]] of Object.entries(PLACES)) {
    const files = { project: machine.path(inProject), user: join(machine.home, inHome) };
    for (const [scope, file] of Object.entries(files)) {
      const flags = ["--scope", scope, "--notes", "my notes", "--toolsets", "system"];
      const { tools } = await machine.json(["install", client, ...flags]);
      const { command, args } = parse(file)[table].toolbox;
      assert.equal(command, TOOLBOX);
      assert.deepEqual(args.slice(0, 5), ["serve", "--toolsets", "system", "--notes", machine.path("my notes")]);
      assert.equal(tools, 4, "those of system that need no config");
    }
  }
});

Deno.test("install keeps other servers, comments and the file's ways, and changes nothing the second time", async () => {
  await using machine = new Machine();
  const cases = {
    vscode: `\ufeff{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"other": { "command": "x" }, // kept\r\n` +
      `\t\t"toolbox": {\r\n\t\t\t// inner\r\n\t\t\t"url": "old",\r\n\t\t\t"env": { "A": "b" },\r\n\t\t},\r\n\t},\r\n}\r\n`,
    codex: `# mine\r\n[mcp_servers.toolbox] # inner\r\nargs = [\r\n  "old",\r\n]\r\ncommand = "old"\r\n` +
      `env = { A = "b" }\r\n\r\n[mcp_servers.other]\r\ncommand = "x" # kept\r\n`,
  };
  for (const [client, text] of Object.entries(cases)) {
    const file = machine.write(`dotfiles/${client}`, text, 0o600);
    const link = machine.write(PLACES[client][0], "");
    Deno.removeSync(link);
    symlinkSync(file, link);
    await machine.json(["install", client, "--dry-run"]);
    assert.equal(read(file), text);
    assert.ok((await machine.json(["install", client])).changed);
    const written = read(file);
    for (const kept of [/mine/, /inner/, /kept/, /"x"/, /"b"/, /"serve"/]) assert.match(written, kept);
    assert.doesNotMatch(written, /old|[^\r]\n/);
    assert.ok(written[0] === text[0] && lstatSync(link).isSymbolicLink() && (statSync(file).mode & 0o777) === 0o600);
    assert.equal((await machine.json(["install", client])).changed, false);
    assert.equal(read(file), written);
  }
});

Deno.test("install leaves a file that it cannot parse untouched, and writes nothing for a wrong config", async () => {
  await using machine = new Machine();
  const cases = [
    ["claude-code", `{\n"mcpServers": {`, /not valid JSON.*line 2/],
    ["claude-code", `{"mcpServers": []}`, /no table of servers/],
    ["claude-code", new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]), /not UTF-8/],
    ["codex", `[mcp_servers`, /not valid TOML/],
    ["codex", `mcp_servers = { other = { command = "x" } }`, /cannot be edited safely/],
  ];
  for (const [client, content, message] of cases) {
    const file = machine.write(PLACES[client][0], content);
    const before = readFileSync(file);
    const { code, stderr } = await machine.run(["install", client]);
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.deepEqual(readFileSync(file), before);
  }
  assert.equal((await machine.run(["install", "cursor", "--config", "missing.toml"])).code, 2);
  assert.ok(!existsSync(machine.path(".cursor")));
});

Deno.test("install --url names the token's variable, and never the token", async () => {
  await using machine = new Machine();
  const env = { TOOLBOX_TOKEN: await makeToken(machine, "ci", "--toolsets", "system") };
  await using server = await TeamServer.start(machine);
  for (const client of ["claude-code", "cursor", "vscode", "codex", "gemini"]) {
    const { file, tools } = await machine.json(["install", client, "--url", server.url.origin], { env });
    assert.equal(tools, 4);
    assert.ok(read(file).includes(server.url.href) && /TOOLBOX_TOKEN/.test(read(file)) && !/tbx_/.test(read(file)));
  }
  const refused = await machine.run(["install", "cursor", "--url", server.url.href], { env: { TOOLBOX_TOKEN: "no" } });
  assert.match(refused.stderr, /did not answer.*TOOLBOX_TOKEN/s);
  assert.equal((await machine.run(["install", "cursor", "--url", "http://me:planted@127.0.0.1:1"])).code, 2);
});

Deno.test("install refuses to give Codex a local entry over a remote one, which it could not load", async () => {
  await using machine = new Machine();
  await machine.json(["install", "codex", "--scope", "user", "--url", "https://tools.example.org"]);
  const { code, stderr } = await machine.run(["install", "codex"]);
  assert.match(stderr, /config\.toml names a remote toolbox/);
  assert.equal(code, 1);
});
