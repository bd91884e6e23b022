// Other people's clients and judges, as scripts/install/clients.sh installs them.
import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { freePort, INSTALLED, Machine, needing, runProgram, TOOLBOX } from "../harness.ts";
import { probeMachine } from "../probe/build.ts";
import { makeToken, TeamServer } from "../servers/team.ts";

const NODE = join(INSTALLED, "clients/bin");
const PYTHON = join(INSTALLED, "python-client/bin/python");
const client = (name) => join(INSTALLED, "clients/node_modules/.bin", name);

/** Runs a client in the machine's home. Whatever it sends beyond loopback goes to a proxy that is not there. */
async function runClient(machine, program, args, more = {}) {
  const nowhere = `http://127.0.0.1:${freePort()}`;
  const env = { ...machine.env, PATH: NODE, HTTPS_PROXY: nowhere, NO_PROXY: "127.0.0.1", NO_COLOR: "1", ...more };
  const { code, stdout, stderr } = await runProgram(program, args, { cwd: machine.project, clearEnv: true, env });
  assert.equal(code, 0, stdout + stderr);
  return { stdout, all: stdout + stderr };
}

Deno.test("the Inspector lists and calls tools, over stdio and HTTP", needing(client("mcp-inspector")), async () => {
  await using machine = new Machine();
  machine.write("three.txt", "one two three");
  const header = `Authorization: Bearer ${await makeToken(machine, "ci", "--root", ".")}`;
  await using server = await TeamServer.start(machine);
  for (const target of [[TOOLBOX, "serve"], [server.url.href, "--header", header]]) {
    const ask = async (...args) =>
      JSON.parse((await runClient(machine, client("mcp-inspector"), ["--cli", ...target, "--method", ...args])).stdout);
    assert.ok((await ask("tools/list", "--strict")).tools.some(({ name }) => name === "extract_pdf"));
    const { content } = await ask("tools/call", "--tool-name", "word_count", "--tool-arg", "path=three.txt");
    assert.match(content[0].text, /\b3 words/);
  }
});

const PYTHON_CLIENT = `
import asyncio, sys, httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

async def main(program, url, token):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}) as http:
        local = StdioServerParameters(command=program, args=["serve"])
        for server in local, streamable_http_client(url, http_client=http):
            async with Client(server) as client:
                first = (await client.list_tools()).tools[0].name
                print(first, (await client.call_tool(first, {"path": "three.txt"})).content[0].text)

asyncio.run(main(*sys.argv[1:]))`;

Deno.test("the Python SDK lists and calls tools, over stdio and HTTP", needing(PYTHON), async () => {
  await using machine = new Machine();
  machine.write("three.txt", "one two three");
  const token = await makeToken(machine, "ci", "--root", ".");
  await using server = await TeamServer.start(machine);
  const { stdout } = await runClient(machine, PYTHON, ["-c", PYTHON_CLIENT, TOOLBOX, server.url.href, token]);
  assert.equal(stdout.match(/^word_count .*\b3 words/gm).length, 2, stdout);
});

Deno.test("Claude Code, Codex and Gemini CLI find what install wrote", needing(client("claude")), async (test) => {
  await using machine = new Machine();
  const env = { TOOLBOX_TOKEN: await makeToken(machine, "ci"), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  await using server = await TeamServer.start(machine);
  const inHome = (name, text) => machine.write(join(machine.home, name), text);
  inHome(".claude/settings.json", `{"enableAllProjectMcpServers": true}`);
  inHome(".claude.json", JSON.stringify({ projects: { [machine.project]: { hasTrustDialogAccepted: true } } }));
  inHome(".codex/config.toml", `[projects."${machine.project}"]\ntrust_level = "trusted"\n`);
  inHome(".gemini/trustedFolders.json", JSON.stringify({ [machine.project]: "TRUST_FOLDER" }));
  inHome(".gemini/settings.json", `{"privacy": {"usageStatisticsEnabled": false}}`);
  const programs = { "claude-code": "claude", codex: "codex", gemini: "gemini" };

  for (const [name, program] of Object.entries(programs)) {
    await test.step(name, async () => {
      for (const flags of [["--scope", "user", "--url", server.url.href], ["--scope", "project"]]) {
        // Codex cannot have a local entry over a remote one.
        if (name === "codex" && flags.includes("project")) {
          await machine.json(["install", name, "--scope", "user", "--reset"]);
        }
        const { entry } = await machine.json(["install", name, ...flags]);
        const { all } = await runClient(machine, client(program), ["mcp", "list"], env);
        const line = all.split("\n").find((line) => line.includes(entry.command ?? server.url.href));
        // Codex lists its servers without starting them.
        assert.match(line ?? all, name === "codex" ? /^toolbox .*enabled/ : /toolbox: .*\bConnected/);
      }
    });
  }
});

// docs/testing.md lists those that are left out, and why.
const SCENARIOS = `server-initialize ping completion-complete tools-list tools-call-simple-text tools-call-image
  tools-call-error tools-call-with-progress resources-list resources-read-text resources-templates-read prompts-list
  prompts-get-simple prompts-get-with-args dns-rebinding-protection`.split(/\s+/);

Deno.test("the conformance suite passes", needing(client("conformance")), async () => {
  await using machine = await probeMachine();
  const authorization = `Bearer ${await makeToken(machine, "ci")}`;
  await using server = await TeamServer.start(machine, ["--toolsets", "conformance"]);
  // The suite cannot send a token, so a proxy adds it and changes nothing else.
  await using proxy = createServer((asked, answer) => {
    const options = { method: asked.method, headers: { ...asked.headers, authorization } };
    const passed = request(
      server.url,
      options,
      (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    );
    asked.pipe(passed.on("error", () => answer.destroy()));
  });
  await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));
  const args = ["server", "--url", `http://127.0.0.1:${proxy.address().port}/mcp`];
  // It exits 1 for the scenarios that are left out, so each that applies is looked up in its summary.
  const { stdout } = await runProgram(client("conformance"), args, { cwd: machine.project, env: { PATH: NODE } });
  for (const name of SCENARIOS) assert.match(stdout, new RegExp(`${name}: [1-9]\\d* passed, 0 failed`));
});
