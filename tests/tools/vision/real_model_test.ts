// All six tools on SmolVLM. It is small and often wrong, so each check holds whatever it says.
import assert from "node:assert/strict";
import { Machine } from "../../harness.ts";
import { page } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { needingOllama, startOllama } from "../../servers/ollama.ts";

const LINES = ["HARBOUR CAFE", "Total 18.50"];
const PATIENCE_SECONDS = 900;
/** The failures that a model's own words can cause. Any other, such as a refused image, fails the test. */
const BAD_ANSWER = /cut at the length limit|fell into a loop|empty answer|does not fit the schema/;

Deno.test("the vision tools on a real vision model", needingOllama("smolvlm"), async ({ step }) => {
  await using ollama = await startOllama();
  await using machine = new Machine();
  const config = machine.write(
    "small.toml",
    `[vision]\nmodel = "smolvlm"\nmax_tokens = 48\ntimeout = ${PATIENCE_SECONDS}`,
  );
  const session = await machine.serve(["--config", config], { OLLAMA_URL: ollama.url });
  // One picture serves every tool, because Ollama keeps the encoding of an image, which is the slow part.
  const path = await savePicture(machine, "receipt.png", page(LINES));

  /** The tool's data, or undefined if the model's answer was refused. */
  async function call(name: string, args) {
    const { text, data, isError } = await session.call(name, args, { timeout: PATIENCE_SECONDS * 1000 });
    if (isError || /model was not used: (?!Nothing showed)/.test(text)) assert.match(text, BAD_ANSWER);
    return isError ? undefined : data;
  }

  await step("ocr is no worse than the embedded engine", async () => {
    assert.equal((await call("ocr", { path })).text, LINES.join("\n"));
  });

  await step("extract_data verifies only what is on the page", async () => {
    const { data = {}, unverified = [] } = await call("extract_data", { path, fields: ["shop", "total"] }) ?? {};
    const plain = (text) => text.toLowerCase().replace(/\s/g, "").replace(",", ".");
    for (const [field, value] of Object.entries(data)) {
      assert.ok(value === null || unverified.includes(field) || plain(LINES.join("")).includes(plain(value)), value);
    }
  });

  await step("analyze_image and ask_gemma give the model's words", async () => {
    const question = "What is the total? Answer briefly.";
    const answers = [
      await call("analyze_image", { path, question }),
      await call("ask_gemma", { prompt: question, images: [path] }),
    ];
    for (const answer of answers.filter(Boolean)) assert.ok(answer.text.trim() && answer.model === "smolvlm");
  });

  await step("describe_screenshot ends with the exact text", async () => {
    const answer = await call("describe_screenshot", { path });
    if (answer) assert.ok(answer.text.endsWith(LINES.join("\n")), answer.text);
  });

  await step("compare_images goes by the pixels", async () => {
    const question = "Are they the same? Answer briefly.";
    const { region_count, text, fallback } = await call("compare_images", { first: path, second: path, question });
    assert.equal(region_count, 0);
    assert.ok(text || fallback);
  });

  await step("a prompt past the model's own limit is blamed on that", async () => {
    await session.fails("ask_gemma", { prompt: "a b c d ".repeat(2_500) }, "too_large", /own limit of 8192 tokens/);
  });
});
