import assert from "node:assert/strict";
import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Machine, TOOLBOX } from "../harness.ts";
import { makeToken, TeamServer } from "../servers/team.ts";

const CLIENTS = {
  "SDK 1.x": [Client1, Stdio1, Http1, {}],
  "SDK 2.x on the older revision": [Client2, Stdio2, Http2, { versionNegotiation: { mode: "legacy" } }],
  "SDK 2.x on revision 2026-07-28": [Client2, Stdio2, Http2, { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
};

for (const [name, [Client, Stdio, Http, options]] of Object.entries(CLIENTS)) {
  Deno.test(`${name} lists and calls tools, over stdio and HTTP`, async () => {
    await using machine = new Machine();
    const path = machine.write("three.txt", "one two three\n");
    const headers = { Authorization: `Bearer ${await makeToken(machine, "ci", "--root", ".")}` };
    await using server = await TeamServer.start(machine);
    // With no command, and no terminal, the program serves.
    const stdio = new Stdio({ command: TOOLBOX, cwd: machine.project, env: machine.env });
    for (const transport of [stdio, new Http(server.url, { requestInit: { headers } })]) {
      const client = new Client({ name: "test", version: "1" }, options);
      await client.connect(transport);
      await using _ = { [Symbol.asyncDispose]: () => client.close() };
      assert.match(client.getInstructions(), /Path arguments must be under/);
      const listed = (await client.listTools()).tools.find(({ name }) => name === "word_count");
      assert.deepEqual([listed.annotations.readOnlyHint, listed.inputSchema.required], [true, ["path"]]);
      assert.equal(listed.annotations.openWorldHint, false);
      const result = await client.callTool({ name: "word_count", arguments: { path } });
      assert.match(result.content[0].text, /\b3 words/);
      assert.equal(result.structuredContent === undefined, transport === stdio, "data comes only with --structured");
      const failure = await client.callTool({ name: "word_cuont", arguments: {} });
      assert.ok(failure.isError);
      assert.match(failure.content[0].text, /^ERROR: There is no tool "word_cuont"\. Did you mean "word_count"\?/);
    }
  });
}

Deno.test("a line that is no message leaves the server answering, with only protocol on stdout", async () => {
  await using machine = new Machine();
  const child = machine.spawn(["serve"], { stdin: "piped", stderr: "null" });
  const params = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const writer = child.stdin.getWriter();
  const hello = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  await writer.write(new TextEncoder().encode(`not JSON\n${hello}\r\n`));
  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    printed += text;
    if (/"id":1\b.*\n/.test(printed)) await writer.close();
  }
  assert.equal(printed.trim().split("\n").map((line) => JSON.parse(line)).at(-1).result.protocolVersion, "2024-11-05");
  assert.equal((await child.status).code, 0);
});

Deno.test("resources and prompts are listed, completed, bounded, masked and audited", async () => {
  await using machine = new Machine();
  const lines = Array.from({ length: 5_000 }, (_, line) => `line ${line} with planted-0451-token\n`);
  machine.config(`[system]
    logs."my app" = "${machine.write("app.log", lines.join(""))}"
    sites.blog = "http://reader:\${SITE_TOKEN}@127.0.0.1:1/"
    backups.nightly.path = "${machine.project}/*.tar"`);
  const { client } = await machine.serve(["--max-output-chars", "2000"], { SITE_TOKEN: "planted-0451-token" });
  const read = async (uri) => (await client.readResource({ uri })).contents[0].text;

  const uris = (await client.listResources()).resources.map(({ uri }) => uri);
  assert.deepEqual(uris.slice(0, 2), ["config://app-settings", "log://my%20app"]);
  assert.ok((await client.listResourceTemplates()).resourceTemplates.some((t) => t.uriTemplate === "log://{name}"));
  const log = await read("log://my%20app");
  assert.ok(log.length <= 2_000 && log.includes("line 4999 with ***") && !log.includes("planted"), log);
  assert.equal(JSON.parse(await read("config://app-settings")).system.sites.blog, "http://reader:***@127.0.0.1:1/");
  await assert.rejects(read("logs://app"), /no resource logs:\/\/app/);

  const complete = async (ref, value) => (await client.complete({ ref, argument: { name: "name", value } })).completion;
  assert.deepEqual((await complete({ type: "ref/resource", uri: "log://{name}" }, "my")).values, ["my app"]);
  assert.deepEqual((await complete({ type: "ref/prompt", name: "check_backups" }, "n")).values, ["nightly"]);
  const prompts = (await client.listPrompts()).prompts.map(({ name }) => name);
  assert.ok(prompts.includes("check_backups") && prompts.includes("review_document"));
  assert.ok(!prompts.includes("debug_failed_job"), "its toolset is off");
  const { messages } = await client.getPrompt({ name: "check_backups", arguments: { name: "nightly" } });
  assert.match(messages[0].content.text, /backup_status with the name "nightly"/);
  await assert.rejects(client.getPrompt({ name: "review_document" }), /is missing/);

  const audited = (await machine.json(["audit"])).calls.map(({ tool, outcome }) => `${tool} ${outcome}`);
  for (const call of ["log://{name} ok", "config://app-settings ok", "resource not_found", "prompt check_backups ok"]) {
    assert.ok(audited.includes(call), `${call} in ${audited}`);
  }
});
