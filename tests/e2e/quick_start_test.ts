// A start reuses what the last one found out. Whatever has changed since, the client must get the truth.
import assert from "node:assert/strict";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Machine, until } from "../harness.ts";
import { probeMachine } from "../probe/build.ts";

const OPENING = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
];

function cached(machine: Machine, pattern: string) {
  return globSync(join(machine.home, ".cache/toolbox", pattern));
}

/** Starts a server, takes its instructions and its tool list, and stops it. */
async function opening(machine: Machine, env = {}) {
  const { client } = await machine.serve([], env);
  const { tools } = await client.listTools();
  const instructions = client.getInstructions();
  await client.close();
  return { instructions, tools, names: tools.map(({ name }) => name) };
}

/** Sends messages all at once, and returns those that come back until the last one has its answer. */
async function exchange(machine: Machine, messages) {
  await using child = machine.spawn(["serve"], { stdin: "piped", stderr: "null" });
  const input = child.stdin.getWriter();
  const lines = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  await input.write(new TextEncoder().encode(lines.join("")));
  let text = "";
  const received = () => text.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (received().some(({ id }) => id === messages.at(-1).id)) input.close().catch(() => {});
  }
  return received();
}

Deno.test("a replayed opening is the server's own, and each request is answered once", async () => {
  await using machine = new Machine();
  const path = machine.write("three.txt", "one two three");
  const messages = [...OPENING, { id: 3, method: "tools/call", params: { name: "word_count", arguments: { path } } }];
  const first = await exchange(machine, messages);
  assert.deepEqual(first.map(({ id }) => id), [1, 2, 3]);
  assert.equal(cached(machine, "openings/*.json").length, 1);
  assert.deepEqual(await exchange(machine, messages), first);

  const older = structuredClone(messages);
  older[0].params.protocolVersion = "2024-11-05";
  assert.equal((await exchange(machine, older))[0].result.protocolVersion, "2024-11-05");
});

Deno.test("a change to the config, a variable or the project shows in the next opening", async () => {
  await using machine = new Machine();
  assert.ok(!(await opening(machine)).names.includes("recall"));

  machine.write("../notes/a.md", "# A");
  const declared = `[tools.greet]\ndescription = "Greets \${WHO_NAME}"\ncommand = ["/bin/echo", "hello"]`;
  machine.config(`recall.notes = ["${machine.path("../notes")}"]\n${declared}`);
  const greeting = async (env = {}) =>
    (await opening(machine, env)).tools.find(({ name }) => name === "greet").description;
  assert.equal(await greeting({ WHO_NAME: "Ana" }), "Greets Ana");
  assert.equal(await greeting({ WHO_NAME: "Ben" }), "Greets Ben");
  for (const name of ["Eva", "Ida"]) {
    machine.write(join(machine.home, ".config/toolbox/secrets.env"), `WHO_NAME=${name}`, 0o600);
    assert.equal(await greeting(), `Greets ${name}`);
  }

  assert.match((await opening(machine)).instructions, new RegExp(`under: ${machine.project},`));
  Deno.mkdirSync(join(machine.root, ".git"));
  assert.match((await opening(machine)).instructions, new RegExp(`under: ${machine.root},`));
});

Deno.test("a config that has been broken since the last start stops the server before it answers", async () => {
  await using machine = new Machine();
  machine.config("timeout = 5");
  assert.equal((await exchange(machine, OPENING)).length, 2);
  machine.config("timeuot = 5");
  const { code, stdout, stderr } = await machine.run(["serve"], { stdin: `${JSON.stringify(OPENING[0])}\n` });
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /timeuot/);
});

Deno.test("a replayed list that proves wrong is taken back, and a damaged recording is ignored", async () => {
  await using machine = new Machine();
  const { names } = await opening(machine);
  const [file] = cached(machine, "openings/*.json");
  writeFileSync(file, readFileSync(file, "utf8").replace("word_count", "stale_name"));

  const session = await machine.serve();
  let changes = 0;
  session.client.setNotificationHandler("notifications/tools/list_changed", () => void changes++);
  assert.ok((await session.toolNames()).includes("stale_name"));
  await until(() => changes === 1, "the notification");
  assert.deepEqual(await session.toolNames(), names);
  await session.client.close();
  assert.deepEqual((await opening(machine)).names, names);

  writeFileSync(file, readFileSync(file, "utf8").slice(0, 500));
  assert.deepEqual((await opening(machine)).names, names);
});

Deno.test("a command never runs under the grant of its last run, once the config has changed", async () => {
  await using machine = await probeMachine();
  await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("granted"));
  const fetchSite = () => machine.run(["fetch-url", "--target", `http://127.0.0.1:${site.addr.port}`]);
  machine.config(`[probe]\nport = ${site.addr.port}`);
  assert.equal((await fetchSite()).stdout, "granted\n");
  assert.match(readFileSync(cached(machine, "launches/fetch-url.json")[0], "utf8"), new RegExp(`:${site.addr.port}`));
  assert.equal((await fetchSite()).stdout, "granted\n");

  machine.config("");
  assert.match((await fetchSite()).stderr, /net access/);
});
