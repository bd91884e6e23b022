import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { processTree } from "../bench/bench.ts";
import { isRunning, until } from "../harness.ts";
import { probeMachine } from "../probe/build.ts";
import { holdingServer } from "../servers/team.ts";

const gone = (pid) => until(async () => !await isRunning(pid), `process ${pid} to end`);

/** Starts a call that never ends, and waits until it runs. */
async function startSpinning(session, options = {}) {
  const running = Promise.withResolvers();
  const call = session.call("spin", {}, { ...options, onprogress: ({ message }) => running.resolve(Number(message)) });
  call.catch(() => {});
  return { call, pid: await running.promise };
}

Deno.test("a toolset gets nothing outside its grant, and the next call works", async (test) => {
  await using machine = await probeMachine();
  await using other = holdingServer();
  await using granted = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => url.endsWith("/away") ? Response.redirect(`http://127.0.0.1:${other.port}`) : new Response("granted"),
  );
  machine.config(`max_memory = "400MB"\n[probe]\nport = ${granted.addr.port}`);
  const session = await machine.serve([], { PLANTED: "in the environment" });
  const file = machine.write("private.txt", "private");
  const marker = machine.path("marker");
  const program = machine.write("touch.sh", `#!/bin/sh\n: > ${marker}\n`, 0o755);
  const step = (name, attempt) =>
    test.step(name, async () => {
      await attempt();
      assert.ok((await session.data("pid")).text > 0);
    });

  await step("reading", async () => {
    await session.fails("open_file", { target: file }, "denied", /sandbox refused.*read access/);
    await session.fails("ask_host_for", { target: file }, "denied", /not one of this call's files/);
    await session.fails("publish_file", { target: file, output: marker }, "denied");
  });
  await step("writing", async () => {
    await session.fails("write_file", { target: marker }, "denied", /write access/);
    await session.fails("publish_unasked", {}, "denied", /may not make files/);
    await session.data("write_file", { target: join(machine.home, ".cache/toolbox/toolsets/probe/own") });
  });
  await step("reaching a port, directly or by a redirect", async () => {
    assert.equal(
      (await session.data("fetch_url", { target: `http://127.0.0.1:${granted.addr.port}` })).text,
      "granted",
    );
    await session.fails("fetch_url", { target: `http://127.0.0.1:${other.port}` }, "denied", /net access/);
    await session.fails("fetch_url", { target: `http://127.0.0.1:${granted.addr.port}/away` }, "denied");
    assert.equal(other.asked, 0);
  });
  await step("starting a program", () => session.fails("start_program", { target: program }, "denied", /run access/));
  await step("reading the environment", () => session.fails("read_variable", { target: "PLANTED" }, "denied"));
  await step("printing", async () => {
    const errors = [];
    session.client.onerror = (error) => errors.push(error);
    await session.data("print");
    await until(() => session.log.includes("[probe] noise from a library\n[probe] more noise"), "the noise on stderr");
    assert.deepEqual(errors, []);
  });
  await step("allocating without end", () => session.fails("allocate", {}, "too_large", /memory cap of 400 MB/));
  await step("exiting", () => session.fails("exit", {}, "internal", /tried to exit with code 7/));
  await step("spinning after a cancel", async () => {
    const cancel = new AbortController();
    const { pid } = await startSpinning(session, { signal: cancel.signal });
    cancel.abort();
    await gone(pid);
  });
  assert.ok(!existsSync(marker));
});

Deno.test("a call that spins is stopped at its deadline", async () => {
  await using machine = await probeMachine();
  const session = await machine.serve(["--timeout", "3"]);
  const { text: pid } = await until(() => session.data("pid"));
  await session.fails("spin", {}, "timeout", /did not finish in 3 s/);
  await gone(pid);
  await until(() => session.data("pid"));
});

Deno.test("no process outlives a host that is killed", { ignore: Deno.build.os !== "linux" }, async () => {
  await using machine = await probeMachine();
  machine.config(`probe.program = "${findProgram("sleep").path}"`);
  const session = await machine.serve();
  await startSpinning(session);
  session.call("start_granted").catch(() => {});
  const host = session.transport.pid;
  const family = await until(() => processTree(host).length === 4 && processTree(host), "two children and a program");
  Deno.kill(host, "SIGKILL");
  await Promise.all(family.map(gone));
});

Deno.test("a call that is cancelled or killed publishes nothing", async () => {
  await using machine = await probeMachine();
  const session = await machine.serve();
  const stalled = (signal?) =>
    new Promise((onprogress) => {
      session.call("make", { output: "made.txt", stall: true }, { signal, onprogress }).catch(() => {});
    });
  const cancel = new AbortController();
  await stalled(cancel.signal);
  cancel.abort();
  await stalled();
  const host = session.transport.pid;
  Deno.kill(host, "SIGKILL");
  await gone(host);
  assert.deepEqual(readdirSync(machine.project), []);

  await machine.json(["make", "--output", "made.txt"]);
  assert.deepEqual(readdirSync(machine.project), ["made.txt"]);
  assert.deepEqual(readdirSync(join(machine.home, ".cache/toolbox/toolsets/probe")), [], "the scratch is swept up");
});

Deno.test("a secret is masked in results and errors, in base64 too", async () => {
  await using machine = await probeMachine();
  machine.config(`probe.secret = "\${PLANTED_KEY}"`);
  const session = await machine.serve([], { PLANTED_KEY: "sesame-0451-open" });
  const results = [await session.call("tell_secret"), await session.call("tell_secret", { fail: true })];
  await until(() => session.log.includes("It was"));
  const seen = JSON.stringify(results) + session.log;
  assert.match(seen, /It was \*\*\*/);
  assert.ok(!seen.includes("sesame") && !seen.includes(btoa("user:sesame-0451-open").slice(8, 20)), seen);
});
