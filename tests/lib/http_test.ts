import assert from "node:assert/strict";
import { readText, send } from "#clients/http/mod.ts";
import { runProgram } from "../harness.ts";

const FOR_EVER = { signal: new AbortController().signal, timeLeft: () => Infinity };
const HALF_A_REPLY = "HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\nthe start";

/** Answers one request with these bytes, and then stays silent or hangs up. `closed` settles when the client has gone. */
function answerOnce(reply: string, { hangsUp = false } = {}) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const closed = listener.accept().then(async (connection) => {
    listener.close();
    await connection.read(new Uint8Array(4_096));
    await connection.write(new TextEncoder().encode(reply));
    if (!hangsUp) await connection.read(new Uint8Array(1)).catch(() => {});
    connection.close();
  });
  return { endpoint: { service: "Shop", url: `http://127.0.0.1:${listener.addr.port}`, headers: {} }, closed };
}

const test = (name, fn) => Deno.test(name, { sanitizeResources: false, sanitizeOps: false }, fn);

test("a body that stalls ends on a cancel and at the deadline, even after garbage is collected", async () => {
  const [cancelled, late] = [answerOnce(HALF_A_REPLY), answerOnce(HALF_A_REPLY)];
  const script = `
    import { readText, send } from "${import.meta.resolve("../../lib/clients/http/mod.ts")}";
    async function read(endpoint, cancels) {
      const cancel = new AbortController();
      const deadline = { signal: cancel.signal, timeLeft: () => cancels ? Infinity : 1_500 };
      const text = readText(endpoint, await send(endpoint, { path: "/", idleTimeoutMs: Infinity }, deadline));
      setTimeout(gc, 20);
      if (cancels) setTimeout(() => cancel.abort(), 100);
      return text.catch(({ code }) => code);
    }
    const [first, second] = ${JSON.stringify([cancelled.endpoint, late.endpoint])};
    console.log(...await Promise.all([read(first, true), read(second, false)]));`;
  const options = { signal: AbortSignal.timeout(60_000) };
  const { stdout, stderr } = await runProgram(Deno.execPath(), ["eval", "--v8-flags=--expose-gc", script], options);
  assert.equal(stdout, "unavailable timeout\n", stderr);
  await Promise.all([cancelled.closed, late.closed]);
});

test("a body that falls silent or breaks off names its service, and its connection is closed", async () => {
  const cases = [[false, /Shop at .* did not (finish its )?answer/], [true, /Shop at .* cannot be reached/]];
  for (const [hangsUp, message] of cases) {
    const { endpoint, closed } = answerOnce(HALF_A_REPLY, { hangsUp });
    const reading = send(endpoint, { path: "/", idleTimeoutMs: hangsUp ? 30_000 : 300 }, FOR_EVER);
    await assert.rejects(reading.then((reply) => readText(endpoint, reply)), message);
    await closed;
  }
});

test("a reply with no body, or with a status that no standard has, is read like any other", async () => {
  for (const [status, body] of [[204, ""], [999, "go away"]]) {
    const { endpoint, closed } = answerOnce(`HTTP/1.1 ${status} \r\ncontent-length: ${body.length}\r\n\r\n${body}`);
    const reply = await send(endpoint, { path: "/" }, FOR_EVER);
    assert.deepEqual([reply.status, await readText(endpoint, reply)], [status, body]);
    await closed;
  }
});
