import assert from "node:assert/strict";
import { copyFileSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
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
      assert.equal(tools, 6, "those of system that need no config");
    }
  }
});

Deno.test("install keeps other servers, comments and the file's ways, and changes nothing the second time", async () => {
  await using machine = new Machine();
  const cases = {
    vscode: `\ufeff{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"other": { "command": "x" }, // kept\r\n` +
      `\t\t"toolbox": {\r\n\t\t\t// inner\r\n\t\t\t"url": "old", "headers": { "A": "TOOLBOX_TOKEN" },\r\n\t\t\t"env": { "A": "b" },\r\n\t\t},\r\n\t},\r\n}\r\n`,
    codex: `# mine\r\n[mcp_servers.toolbox] # inner\r\nargs = [\r\n  "serve",\r\n]\r\ncommand = "/old/toolbox"\r\n` +
      `env = { A = "b" }\r\n\r\n[mcp_servers.other]\r\ncommand = "x" # kept\r\n`,
  };
  for (const [client, text] of Object.entries(cases)) {
    const file = machine.write(`dotfiles/${client}`, text, 0o600);
    const link = machine.write(PLACES[client][0], "");
    Deno.removeSync(link);
    symlinkSync(file, link);
    await machine.json(["install", client, "--reset", "--dry-run"]);
    assert.equal(read(file), text);
    assert.ok((await machine.json(["install", client, "--reset"])).changed);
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
    assert.equal(tools, 5, "those of system that need no config, without host_status");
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

/** Writes a client's project file with one server, named toolbox. */
function writeEntry(machine, client, entry, file = machine.path(PLACES[client][0])) {
  const content = { [PLACES[client][2]]: { toolbox: entry } };
  return machine.write(file, client === "codex" ? stringifyToml(content) : JSON.stringify(content));
}

Deno.test("install never replaces, hides or runs another product named toolbox", async () => {
  await using machine = new Machine();
  const program = machine.write(join(machine.env.PATH, "toolbox"), `#!/bin/sh\n: > ${machine.path("ran")}`, 0o755);
  const others = [
    { command: program, args: ["serve"] },
    { command: "toolbox", args: ["serve"] },
    { command: "/gone/toolbox", args: ["serve", "--prebuilt", "postgres", "--stdio"] },
    { command: "npx", args: ["-y", "toolbox", "serve"], env: { PASSWORD: "planted" } },
    { url: "https://other.example.org/mcp" },
    "a text",
  ];
  for (const [index, client] of Object.keys(PLACES).entries()) {
    const file = writeEntry(machine, client, others[index]);
    const before = read(file);
    const { code, stderr } = await machine.run(["install", client, "--reset"]);
    assert.match(stderr, /named "toolbox" that is not this program.*--name/);
    assert.deepEqual([code, read(file)], [1, before]);
    await machine.json(["install", client, "--name", "hands"]);
    const { toolbox, hands } = structuredClone(parse(file)[PLACES[client][2]]);
    assert.deepEqual([toolbox, hands.command], [others[index], TOOLBOX]);
  }
  assert.ok(!existsSync(machine.path("ran")));

  Deno.removeSync(machine.path(".mcp.json"));
  writeEntry(machine, "claude-code", others[0], join(machine.home, ".claude.json"));
  assert.match((await machine.run(["install", "claude-code"])).stderr, /\.claude\.json has a server named/);
});

Deno.test("a second install keeps the limits of the first, for every client", async () => {
  await using machine = new Machine();
  machine.write("docs/a.md", "");
  for (const client of Object.keys(PLACES)) {
    const { file } = await machine.json(["install", client, "--no-default-roots", "--root", "docs"]);
    const before = read(file);
    const { stdout } = await machine.run(["install", client]);
    assert.match(stdout, /Kept from an earlier install: --root \S+docs --no-default-roots/);
    assert.equal(read(file), before, client);
  }
});

Deno.test("a later install changes only the flags that it is given, unless it resets them", async () => {
  await using machine = new Machine();
  const [first, second] = ["first.toml", "second.toml"].map((name) => machine.write(name, ""));
  copyFileSync(TOOLBOX, machine.path("older copy"));
  const args = ["serve", "--root=docs", "--toolsets", "pdf", "--config", first, "--structured", "--no-default-roots"];
  writeEntry(machine, "claude-code", { command: "./older copy", args });
  const after = async (...flags) =>
    (await machine.json(["install", "claude-code", "--dry-run", ...flags])).entry.args.join(" ");
  const limits = "--no-default-roots --structured";
  assert.equal(
    await after("--toolsets", "+system", "--config", second),
    `serve --config ${first} --config ${second} --toolsets pdf,system --root docs ${limits}`,
  );
  assert.equal(
    await after("--toolsets", "system", "--root", "."),
    `serve --config ${first} --toolsets system --root ${machine.project} ${limits}`,
  );
  assert.equal(await after("--reset"), "serve");

  // A project's entry hides the user's, so it takes over the limits, and no right to write.
  Deno.removeSync(machine.path(".mcp.json"));
  const mine = { command: TOOLBOX, args: ["serve", "--no-default-roots", "--root", "docs", "--write", "queues"] };
  writeEntry(machine, "claude-code", mine, join(machine.home, ".claude.json"));
  assert.equal(await after(), "serve --root docs --no-default-roots");
});

Deno.test("install turns a team's server into a local one only when it is reset", async () => {
  await using machine = new Machine();
  const headers = { Authorization: "Bearer tbx_planted", "X-Proxy": "planted" };
  const file = writeEntry(machine, "cursor", { url: "https://tools.example.org/mcp", headers });
  const again = await machine.json(["install", "cursor"]);
  assert.equal(again.changed, false);
  assert.doesNotMatch(JSON.stringify(again), /planted/);
  assert.match((await machine.run(["install", "cursor", "--toolsets", "pdf"])).stderr, /team's server.*--reset/);
  await machine.json(["install", "cursor", "--url", "https://tools.example.org"]);
  assert.equal(parse(file).mcpServers.toolbox.headers["X-Proxy"], "planted");
  await machine.json(["install", "cursor", "--reset"]);
  assert.equal(parse(file).mcpServers.toolbox.command, TOOLBOX);
});
