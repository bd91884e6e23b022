// Every tool, and every failure that it can show, against real Ollama.
import assert from "node:assert/strict";
import { Machine, until } from "../../harness.ts";
import { draw, ellipse, INVOICE, page, writing } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { letter, RUSSIAN_LETTER } from "../../pictures/languages.ts";
import { needingOllama, startOllama } from "../../servers/ollama.ts";
import { BLIND_CONTEXT, createScripted } from "../../servers/scripted_models.ts";
import { recorder } from "./recorder.ts";

const MISREAD = INVOICE.join("\n").replace("318.50", "313.50");
const SCRIPTS = {
  reader: { says: [MISREAD.slice(0, 20), MISREAD.slice(20)] },
  clerk: { says: ['{"invoice": "20417", ', '"total": "313.50", "phone": "N/A"}'] },
  parcel: { says: ["58317"] },
  stutter: { says: ["again "], loops: true },
  circle: { says: ["The total is due. ", "Please pay it soon. "], loops: true },
  mute: { says: [] },
  blind: { says: ["I see nothing"], blind: true },
  russian: { says: RUSSIAN_LETTER.map((line) => `${line}\n`) },
  thinker: { says: ["Let me see. ", "It is a greeting. ", "</think>", "Good day"], thinks: true, blind: true },
  dreamer: { says: ["I wonder. ", "I still wonder. "], thinks: true, blind: true },
  aloud: { says: ["<think>A greeting.", "</think>\n\nGood evening"], blind: true },
};

Deno.test("the vision tools on real Ollama", needingOllama(), async ({ step }) => {
  // Ollama has been seen to stop answering while it swaps models, so it gets room for all of them.
  await using ollama = await startOllama({ OLLAMA_MAX_LOADED_MODELS: "20" });
  await createScripted(ollama, SCRIPTS);
  await using wire = recorder(ollama.url);
  await using machine = new Machine();
  Object.assign(machine.env, { OLLAMA_URL: wire.url, GEMMA_MODEL: "reader" });
  const path = await savePicture(machine, "invoice.png", page());
  const session = await machine.serve();
  const lastMessages = () => wire.chats.at(-1).messages;

  await step("ocr reads with the model, and points out the number that it invented", async () => {
    const { text, data } = await session.call("ocr", { path, engine: "ollama" });
    assert.deepEqual([data.text, data.engine, data.model], [MISREAD, "ollama", "reader"]);
    assert.deepEqual(data.differences, [{ page: 1, model: "313.50", embedded: "318.50" }]);
    assert.match(text, /Engine: ollama, reader[^]*313\.50 \/ 318\.50/);
  });

  await step("by default ocr keeps what the embedded engine is sure of, and finds no text in a shape", async () => {
    const { text, data } = await session.call("ocr", { path });
    assert.deepEqual([data.text, data.engine], [INVOICE.join("\n"), "embedded"]);
    assert.match(text, /engine="ollama"[^]*313\.50 \/ 318\.50/);
    const shape = await savePicture(
      machine,
      "shape.png",
      draw(300, 300, [ellipse([60, 60, 180, 180], { fill: "#000" })]),
    );
    assert.equal((await session.data("ocr", { path: shape })).text, "");
  });

  await step(
    "the model fills in an unread page, marked as unconfirmed, but not with a guess in Latin letters",
    async () => {
      const mixed = await savePicture(machine, "mixed.tif", page(), letter(RUSSIAN_LETTER));
      const { text, data } = await session.call("ocr", { path: mixed, model: "russian" });
      assert.equal(data.text, ["[Page 1]", ...INVOICE, "", "[Page 2]", ...RUSSIAN_LETTER].join("\n"));
      assert.deepEqual([data.model_pages, data.unread_pages], [[2], [2]]);
      assert.match(text, /Unconfirmed: page 2/);
      const guessed = await session.data("ocr", { path: mixed, pages: "2" });
      assert.deepEqual([guessed.text, guessed.unread_pages], ["", [2]]);
    },
  );

  await step("a tall image reaches the model in tiles, and a GIF as a PNG", async () => {
    const lines = [40, 1000, 1900].map((y) => writing(["Some words"], { y }));
    const tall = await savePicture(machine, "tall.gif", draw(400, 2200, lines));
    assert.equal((await session.data("analyze_image", { path: tall, question: "What is it?" })).text, MISREAD);
    const [{ content, images }] = lastMessages();
    const heights = images.map((image) => new DataView(Uint8Array.fromBase64(image).buffer).getUint32(20));
    assert.ok(heights.length > 1);
    assert.equal(heights.reduce((sum, height) => sum + height), 2200);
    assert.match(content, /What is it\?/);
  });

  await step("describe_screenshot adds the exact text", async () => {
    const { text } = await session.data("describe_screenshot", { path, focus: "the total" });
    assert.ok(text.startsWith(MISREAD) && text.endsWith(INVOICE.join("\n")), text);
    assert.match(lastMessages()[0].content, /the total/);
  });

  await step("ask_gemma passes on its system prompt and images", async () => {
    const answer = await machine.json(["ask_gemma", "what", "is", "it", "--images", path, "--system", "Be brief"]);
    assert.deepEqual(answer, { text: MISREAD, model: "reader" });
    const sent = lastMessages().map(({ content, images }) => [content, images?.length]);
    assert.deepEqual(sent, [["Be brief", undefined], ["what is it", 1]]);
  });

  await step("compare_images adds the model's account", async () => {
    const second = await savePicture(machine, "second.png", page(MISREAD.split("\n")));
    const { text, regions } = await session.data("compare_images", { first: path, second });
    assert.deepEqual([text, regions.length], [MISREAD, 1]);
  });

  await step("an answer cut at the length limit, and a prompt that is too long, are errors", async () => {
    const config = machine.write("short.toml", "[vision]\nmax_tokens = 1");
    const short = await machine.serve(["--config", config]);
    await short.fails(
      "ask_gemma",
      { prompt: "Hello" },
      "too_large",
      /cut at the length limit.*max_tokens.*Invoice 20417/,
    );
    await session.fails(
      "ask_gemma",
      { prompt: "a b c d ".repeat(3_000) },
      "too_large",
      /too long.*16384.*raise "context"/,
    );
    const thought = await short.data("ask_gemma", { prompt: "Hello", model: "thinker" });
    assert.equal(thought.text, "Good day", "thoughts do not count against max_tokens");
  });

  await step("a prompt past the model's own limit is not blamed on the config", async () => {
    const call = { prompt: "a b c d ".repeat(BLIND_CONTEXT / 4), model: "blind" };
    assert.doesNotMatch(await session.fails("ask_gemma", call, "too_large", /own limit of 2048 tokens/), /config/);
  });

  await step("thoughts are no part of an answer, and thoughts alone are an error that says so", async () => {
    assert.equal((await session.data("ask_gemma", { prompt: "Hello", model: "aloud" })).text, "Good evening");
    await session.fails("ask_gemma", { prompt: "Hello", model: "dreamer" }, "unavailable", /only thought.*instruct/);
  });

  await step("extract_data gives null for what is not there, and lists what OCR cannot find", async () => {
    const expected = {
      data: { invoice: "20417", total: "313.50", phone: null },
      unverified: ["total"],
      model: "clerk",
    };
    const call = { path, model: "clerk" };
    assert.deepEqual(await session.data("extract_data", { ...call, fields: ["invoice", "total, phone"] }), expected);
    const text = { type: "string" };
    const schema = (pattern) => ({
      type: "object",
      properties: { invoice: { ...text, pattern }, total: text, phone: text },
    });
    assert.deepEqual(await session.data("extract_data", { ...call, schema: schema("^\\d{5}$") }), expected);
    await session.fails(
      "extract_data",
      { ...call, schema: schema("^\\d{3}$") },
      "unavailable",
      /not fit the schema.*invoice/,
    );
  });

  await step("a model that is not pulled is named beside those that are", async () => {
    await session.fails("analyze_image", { path, model: "absent" }, "not_found", /ollama pull absent.*clerk/);
  });

  await step("a model with no vision is refused an image, and ocr says why it fell back", async () => {
    await session.fails("analyze_image", { path, model: "blind" }, "invalid_input", /blind has no vision/);
    await session.fails("ocr", { path, model: "blind", engine: "ollama" }, "invalid_input", /no vision/);
    const { text, engine, fallback } = await session.data("ocr", { path, model: "blind" });
    assert.deepEqual([text, engine], [INVOICE.join("\n"), "embedded"]);
    assert.match(fallback, /no vision/);
    assert.equal((await session.data("ask_gemma", { prompt: "Hello", model: "blind" })).text, "I see nothing");
  });

  await step("a loop or an empty answer is never passed off as whole", async () => {
    for (const model of ["stutter", "circle"]) {
      await session.fails("ask_gemma", { prompt: "Hello", model }, "unavailable", /fell into a loop/);
      // The request was cut off in mid-answer, and what that leaves in Ollama must not hold up the next.
      await ollama.restart();
    }
    await session.fails("ask_gemma", { prompt: "Hello", model: "mute" }, "unavailable", /empty answer/);
  });

  await step("the doctor passes a model that reads its image, and fails one that does not", async () => {
    const doctor = (GEMMA_MODEL) => machine.run(["doctor", "--toolsets", "vision"], { env: { GEMMA_MODEL } });
    assert.match((await doctor("parcel")).stdout, /parcel read an image/);
    assert.ok(lastMessages()[0].content.length > 3_000);
    const { code, stdout } = await doctor("reader");
    assert.notEqual(code, 0);
    assert.match(stdout, /reader answered .*GEMMA_MODEL/);
  });

  await step("a hang ends at GEMMA_TIMEOUT, and a cancel stops the request", async () => {
    const hasty = await machine.serve([], { GEMMA_TIMEOUT: "1" });
    using _stalled = ollama.stall();
    await hasty.fails("ask_gemma", { prompt: "Hello" }, "timeout", /did not finish in 1 s.*GEMMA_TIMEOUT/);
    assert.match((await hasty.data("ocr", { path })).fallback, /did not finish/);
    await until(() => wire.waiting === 0, "the late requests to end");
    const stop = new AbortController();
    const call = session.call("ask_gemma", { prompt: "Hello" }, { signal: stop.signal });
    await until(() => wire.waiting === 1, "the request");
    stop.abort();
    await assert.rejects(call);
    await until(() => wire.waiting === 0, "the request to end", 10);
  });
});
