import assert from "node:assert/strict";
import { globSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Machine, until } from "../harness.ts";
import { probeMachine } from "../probe/build.ts";
import { holdingServer, makeToken, TeamServer } from "../servers/team.ts";

/** fetch will not send a Host of the caller's choosing. */
function statusWithHost(url, token, host) {
  const headers = { host, authorization: `Bearer ${token}` };
  return new Promise((resolve) => request(url, { headers }, (reply) => resolve(reply.resume().statusCode)).end());
}

Deno.test("only a request with a live token, from a known host and origin, gets in", async (test) => {
  await using machine = new Machine();
  const flags = ["--allow-host", "tools.test", "--allow-origin", "https://app.test"];
  await using server = await TeamServer.start(machine, flags);
  assert.equal(server.url.hostname, "127.0.0.1");
  await until(() => /No token.*toolbox token NAME/.test(server.log), "the word on making a token");
  assert.equal(await (await fetch(new URL("/healthz", server.url))).text(), "ok\n");
  const token = await makeToken(machine, "ci");

  await test.step("401", async () => {
    const nearly = token.slice(0, -1) + (token.endsWith("A") ? "B" : "A");
    for (const wrong of [undefined, "wrong", nearly, "tbx_../../x"]) {
      const { status, headers, text } = await server.post(wrong);
      assert.deepEqual([status, headers.get("www-authenticate")], [401, `Bearer realm="toolbox"`]);
      assert.match(text, /toolbox token NAME/);
    }
    assert.equal((await server.post(token)).status, 200);
  });
  await test.step("403", async () => {
    assert.equal(await statusWithHost(server.url, token, "other.test"), 403);
    assert.equal(await statusWithHost(server.url, token, "tools.test:443"), 405, "a GET, but admitted");
    for (const [Origin, status] of [["https://app.test", 200], ["http://app.test", 403], ["null", 403]]) {
      assert.equal((await server.post(token, { headers: { Origin } })).status, status, Origin);
    }
  });
  await test.step("a browser's preflight passes for an admitted origin alone, and the page may read the reply", async () => {
    const preflight = async (Origin) => {
      const asks = { "Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization" };
      const { status, headers, body } = await fetch(server.url, { method: "OPTIONS", headers: { Origin, ...asks } });
      await body?.cancel();
      return [status, headers.get("access-control-allow-origin"), headers.get("access-control-allow-headers")];
    };
    assert.deepEqual(await preflight("https://app.test"), [204, "https://app.test", "authorization"]);
    assert.deepEqual(await preflight("https://other.test"), [403, null, null]);
    for (const bearer of [token, "wrong"]) {
      const { headers } = await server.post(bearer, { headers: { Origin: "https://app.test" } });
      assert.equal(headers.get("access-control-allow-origin"), "https://app.test");
    }
  });
  await test.step("400 and 413, with or without a length", async () => {
    assert.equal((await server.post(token, { body: "{" })).status, 400);
    const huge = " ".repeat(4 * 1024 * 1024 + 1);
    for (const body of [huge, new Blob([huge]).stream()]) {
      assert.equal((await server.post(token, { body })).status, 413);
    }
  });
  await test.step("the token is stored as a hash, and reaches no log", () => {
    const data = join(machine.home, ".local/share/toolbox");
    const files = globSync(join(data, "{tokens,audit}/*"));
    assert.equal(files.length, 2);
    for (const file of files) assert.equal(statSync(file).mode & 0o777, 0o600);
    assert.ok(![server.log, ...files.map((file) => readFileSync(file, "utf8"))].join().includes(token.slice(-30, -1)));
  });
  await test.step("a revocation holds from the next request", async () => {
    assert.match((await machine.run(["token", "ci"])).stderr, /already.*--revoke/);
    await machine.json(["token", "ci", "--revoke"]);
    assert.equal((await server.post(token)).status, 401);
    const { calls } = await machine.json(["audit", "--outcome", "denied"]);
    assert.deepEqual(calls.at(-1).arguments, { status: 401 });
  });
});

Deno.test("a token's limits hold for tools, resources and prompts", async () => {
  await using machine = new Machine();
  const [first, second, shared] = ["first", "second", "shared"].map((name) => machine.write(`${name}/a.txt`, name));
  machine.config(`roots = ["${machine.path("shared")}"]
    system.logs.app = "${machine.write("app.log", "a line\n")}"
    system.backups.nightly.path = "${machine.path("backups")}/*"`);
  await using server = await TeamServer.start(machine);
  const connect = async (...args) => server.connect(await makeToken(machine, ...args));

  const [rooted, open] = [await connect("rooted", "--root", "first"), await connect("open")];
  assert.equal((await rooted.data("word_count", { path: "a.txt" })).words, 1);
  for (const path of [second, shared]) await rooted.fails("word_count", { path }, "denied");
  await open.data("word_count", { path: shared });
  await open.fails("word_count", { path: first }, "denied");
  assert.match((await open.client.readResource({ uri: "log://app" })).contents[0].text, /a line/);
  await open.client.getPrompt({ name: "check_backups" });

  const narrow = await connect("narrow", "--toolsets", "pdf", "--read-only", "--root", "second");
  const { tools } = await narrow.client.listTools();
  assert.ok(tools.length > 0 && tools.every(({ annotations }) => annotations.readOnlyHint));
  await narrow.fails("word_count", { path: second }, "denied");
  await narrow.fails("linearize_pdf", { path: second }, "denied", /read-only/);
  await assert.rejects(narrow.client.readResource({ uri: "log://app" }), /no resource/);
  await assert.rejects(narrow.client.getPrompt({ name: "check_backups" }), /no prompt/);
  const settings = (await narrow.client.readResource({ uri: "config://app-settings" })).contents[0].text;
  assert.doesNotMatch(settings, /app\.log|shared|first/);
  assert.deepEqual((await machine.json(["token"])).tokens.map(({ name }) => name), ["narrow", "open", "rooted"]);
});

Deno.test("tokens share no sandbox and no cache", async () => {
  await using machine = await probeMachine();
  await using server = await TeamServer.start(machine);
  const tokens = [await makeToken(machine, "first"), await makeToken(machine, "second")];
  const [first, second] = await Promise.all(tokens.map((token) => server.connect(token)));
  assert.notEqual((await first.data("pid")).text, (await second.data("pid")).text);
  const target = join(machine.home, ".cache/toolbox/tokens", tokens[0].split("_")[1], "probe/result");
  await first.data("write_file", { target });
  await second.fails("open_file", { target }, "denied");
});

Deno.test("a busy token gets 429, and holds up no other; SIGTERM lets its calls finish", async () => {
  await using machine = await probeMachine();
  await using held = holdingServer();
  machine.config(`probe.port = ${held.port}`);
  await using server = await TeamServer.start(machine);
  const [busy, other] = [await makeToken(machine, "busy"), await makeToken(machine, "other")];
  const call = (id) => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "wait" } });
  const waiting = Array.from({ length: 64 }, (_, id) => server.post(busy, { body: JSON.stringify(call(id)) }));
  const started = async () => (await machine.json(["audit", "--outcome", "started"])).calls.length;
  await until(async () => await started() === 64, "64 calls to be under way");

  const { status, headers } = await server.post(busy);
  assert.deepEqual([status, headers.get("retry-after")], [429, "1"]);
  await (await server.connect(other)).data("pid");
  const batch = JSON.stringify(Array.from({ length: 65 }, (_, id) => call(id)));
  assert.equal((await server.post(other, { body: batch })).status, 429);

  server.child.kill("SIGTERM");
  await until(
    () => Deno.connect({ port: +server.url.port }).then((open) => open.close(), () => true),
    "the port to close",
  );
  held.release();
  for (const { text } of await Promise.all(waiting)) assert.match(text, /released/);
  assert.equal((await server.child.status).code, 0);
});

Deno.test("a token past the rate limit is told how long to wait", async () => {
  await using machine = new Machine();
  const token = await makeToken(machine, "ci");
  await using server = await TeamServer.start(machine, ["--rate-limit", "2"]);
  const replies = await Promise.all([1, 2, 3].map(() => server.post(token)));
  assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 200, 429]);
  assert.ok(Number(replies.find(({ status }) => status === 429).headers.get("retry-after")) > 1);
});

Deno.test("closing a request cancels its call", async () => {
  await using machine = await probeMachine();
  await using held = holdingServer();
  machine.config(`probe.port = ${held.port}`);
  await using server = await TeamServer.start(machine);
  const token = await makeToken(machine, "ci");
  for (const [index, mode] of ["legacy", { pin: "2026-07-28" }].entries()) {
    const session = await server.connect(token, { versionNegotiation: { mode } });
    await new Promise((onprogress) => session.call("wait", {}, { onprogress }).catch(() => {}));
    await session.client.close();
    await until(async () => (await machine.json(["audit", "--outcome", "cancelled"])).calls.length > index, "a cancel");
  }
});

Deno.test("an address that cannot be used is explained", async () => {
  await using machine = new Machine();
  await using taken = holdingServer();
  assert.match((await machine.run(["serve", "--http", "eighty"])).stderr, /Give a port/);
  assert.match((await machine.run(["serve", "--http", String(taken.port)])).stderr, /cannot listen.*another port/);
});

Deno.test("notifications/cancelled stops the call of that id, for the same token alone", async () => {
  await using held = holdingServer();
  await using machine = new Machine();
  machine.config(`[tools.wait]\ndescription = "Waits"\nhttp.url = "http://127.0.0.1:${held.port}/"`);
  await using server = await TeamServer.start(machine);
  const [mine, other] = [await makeToken(machine, "mine"), await makeToken(machine, "other")];
  const send = (token, message) => server.post(token, { body: JSON.stringify({ jsonrpc: "2.0", ...message }) });
  const calls = [7, 8].map((id) => send(mine, { id, method: "tools/call", params: { name: "wait" } }));
  await until(() => held.asked === 2, "both calls");

  await send(other, { method: "notifications/cancelled", params: { requestId: 8 } });
  await send(mine, { method: "notifications/cancelled", params: { requestId: 7 } });
  assert.match((await calls[0]).text, /The call was cancelled/);
  held.release();
  assert.match((await calls[1]).text, /released/);
});
