import assert from "node:assert/strict";
import { Machine } from "../../harness.ts";
import { INVOICE, page } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { makePdf, numberedPdf } from "../pdf/fixtures.ts";

Deno.test("with Ollama down, ocr falls back and says why, and the others say how to start it", async () => {
  await using machine = new Machine();
  const path = await savePicture(machine, "invoice.png", page());
  const session = await machine.serve();
  const { text } = await session.call("ocr", { path });
  assert.ok(text.startsWith(INVOICE.join("\n")), text);
  assert.match(text, /Engine: embedded[^]*model was not used.*ollama serve/);
  const calls = {
    ocr: { path, engine: "ollama" },
    analyze_image: { path },
    describe_screenshot: { path },
    extract_data: { path, fields: ["total"] },
    ask_gemma: { prompt: "Hello" },
  };
  for (const [name, args] of Object.entries(calls)) await session.fails(name, args, "unavailable", /ollama serve/);
  await session.fails("extract_data", calls.extract_data, "unavailable", /With no model, ocr still reads/);
  const doctor = await machine.run(["doctor", "--toolsets", "vision"]);
  assert.equal(doctor.code, 0);
  assert.match(doctor.stdout, /Tesseract read a line[^]*ollama serve/);
});

Deno.test("a proxy's HTML page is not taken for an answer", async () => {
  await using machine = new Machine();
  let status = 200;
  const html = () =>
    new Response("<html><title>Sign in</title></html>", { status, headers: { "content-type": "text/html" } });
  await using proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, html);
  const session = await machine.serve([], { OLLAMA_URL: `http://127.0.0.1:${proxy.addr.port}` });
  await session.fails("ask_gemma", { prompt: "Hello" }, "unavailable", /HTML page.*OLLAMA_URL/);
  status = 502;
  assert.doesNotMatch(await session.fails("ask_gemma", { prompt: "Hello" }, "unavailable", /502/), /<html>/);
});

Deno.test("the grant reaches Ollama's host and port, and nothing else", async () => {
  await using machine = new Machine();
  const { vision } = await machine.json(["permissions", "vision"]);
  assert.deepEqual([vision.net, vision.run], [[new URL(machine.env.OLLAMA_URL).host], []]);
});

Deno.test("a wrong schema or GEMMA_TIMEOUT says what to give", async () => {
  await using machine = new Machine();
  const session = await machine.serve([], { GEMMA_TIMEOUT: "soon" });
  const path = machine.write("unread.png", "");
  await session.fails("ask_gemma", { prompt: "Hello" }, "invalid_input", /GEMMA_TIMEOUT is "soon"/);
  await session.fails("extract_data", { path }, "invalid_input", /"fields".*"schema"/);
  await session.fails("extract_data", { path, schema: { total: "number" } }, "invalid_input", /no "properties"/);
  const schema = { properties: { total: { type: "money" } } };
  await session.fails("extract_data", { path, schema }, "invalid_input", /schema cannot be used/);
});

Deno.test("a PDF with no pages is damaged, and a page past the end is named as it was given", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  await session.fails("ocr", { path: machine.write("none.pdf", makePdf([])) }, "invalid_input", /has no pages/);
  const first = machine.write("two.pdf", numberedPdf(2));
  await session.fails("compare_images", { first, second: first, page: 3 }, "invalid_input", /"page" is 3/);
});
