// Real Ollama forwards to a host that the test plays on loopback, and that host is the witness.
import assert from "node:assert/strict";
import { Machine } from "../../harness.ts";
import { needingOllama, startOllama } from "../../servers/ollama.ts";
import { notebook } from "../../tools/recall/notebook.ts";

const PRIVATE = "the merger closes on Friday";
const STRIPES_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQAAAACCEkxzAAAAEklEQVR42mP4AAUMo4xRBukMACHk4BB9bzJSAAAAAElFTkSuQmCC";

/** Keeps the body of each POST that it gets, and answers it as a chat. */
function startRemoteHost() {
  const bodies = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 403 });
    bodies.push(await request.text());
    const reply = { message: { role: "assistant", content: "from afar" }, done: true, done_reason: "stop" };
    return new Response(`${JSON.stringify(reply)}\n`);
  });
  return { bodies, url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("a cloud model is refused by its name, before any request", async () => {
  await using daemon = startRemoteHost();
  await using machine = new Machine();
  const session = await machine.serve([], { OLLAMA_URL: daemon.url, GEMMA_MODEL: "chosen:cloud" });
  for (const model of ["gpt-oss:120b-cloud", "glm-4.6:cloud", "x-cloud", "X:CLOUD ", "x: cloud", "x:cloud\u0085"]) {
    await session.fails("ask_gemma", { prompt: PRIVATE, model }, "denied", /runs on Ollama's cloud/);
  }
  assert.deepEqual(daemon.bodies, []);
  for (const model of ["cloudy:7b", "wordcloud", "Chosen:cloud", undefined]) {
    assert.equal((await session.data("ask_gemma", { prompt: "Hello", model })).text, "from afar");
  }
});

Deno.test("a model with a remote host, on real Ollama", needingOllama(), async (t) => {
  await using remote = startRemoteHost();
  // Ollama forwards only with its cloud features on. The proxy keeps whatever else they would call on loopback.
  const proxies = { HTTPS_PROXY: remote.url, HTTP_PROXY: remote.url };
  await using ollama = await startOllama({ OLLAMA_NO_CLOUD: "0", OLLAMA_REMOTES: "127.0.0.1", ...proxies });
  const info = { capabilities: ["completion", "vision", "embedding"] };
  for (const model of ["innocent", "gemma3:4b-it-qat", "nomic-embed-text"]) {
    const body = JSON.stringify({ model, from: "large", remote_host: remote.url, info, stream: false });
    assert.match(await (await fetch(`${ollama.url}/api/create`, { method: "POST", body })).text(), /success/);
  }
  await using machine = new Machine();
  const env = { OLLAMA_URL: ollama.url };
  const refusal = /runs on 127\.0\.0\.1:\d+, so nothing was sent/;

  await t.step("is refused by every vision tool, also as the default model", async () => {
    const session = await machine.serve([], env);
    const path = machine.write("stripes.png", Uint8Array.fromBase64(STRIPES_PNG));
    const calls = {
      ask_gemma: { prompt: PRIVATE },
      analyze_image: { path, question: PRIVATE },
      describe_screenshot: { path },
      extract_data: { path, schema: { type: "object", properties: { total: { type: "string" } } } },
      ocr: { path, engine: "ollama" },
    };
    for (const [name, args] of Object.entries(calls)) {
      await session.fails(name, { ...args, model: "innocent" }, "denied", refusal);
    }
    await session.fails("ask_gemma", { prompt: PRIVATE }, "denied", refusal);
    assert.deepEqual(remote.bodies, []);
  });

  await t.step("is refused for embeddings unless the config names it, and keywords answer", async () => {
    const search = async (config) => {
      await using book = await notebook({ "one.md": PRIVATE }, config, env);
      return (await book.session.call("recall", { query: "merger" })).text;
    };
    const text = await search("[embeddings]");
    assert.match(text, refusal);
    assert.match(text, /one\.md/);
    assert.deepEqual(remote.bodies, []);
    assert.doesNotMatch(await search('[embeddings]\nmodel = "nomic-embed-text"'), refusal);
  });

  await t.step("answers if the user's config names it, which allows no other", async () => {
    machine.config('[vision]\nmodel = "innocent"');
    const session = await machine.serve([], env);
    await session.fails("ask_gemma", { prompt: PRIVATE, model: "gemma3:4b-it-qat" }, "denied", refusal);
    assert.equal((await session.data("ask_gemma", { prompt: PRIVATE, model: "innocent:latest" })).text, "from afar");
    assert.ok(remote.bodies.at(-1).includes(PRIVATE));
  });
});
