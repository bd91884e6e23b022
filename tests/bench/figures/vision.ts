// The six vision tools on SmolVLM or, with VISION_BENCH_MODEL and VISION_BENCH_OLLAMA_URL set, on that model.
// VISION_BENCH_RECEIPTS is the number of receipts to read.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../../harness.ts";
import { page } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { needingOllama, startOllama } from "../../servers/ollama.ts";
import type { Bench } from "../bench.ts";

const RECEIPTS = Number(Deno.env.get("VISION_BENCH_RECEIPTS") ?? 3);
const PATIENCE = { timeout: 3_600_000 };

export default async function (bench: Bench) {
  const [model = "smolvlm", url] = ["VISION_BENCH_MODEL", "VISION_BENCH_OLLAMA_URL"].map((name) => Deno.env.get(name));
  if (!url && needingOllama(model).ignore) return bench.skip("a vision model", "run scripts/install/smolvlm.sh");
  const folder = bench.data("ocr", "a vision model");
  if (!folder) return;
  await using ollama = url ? undefined : await startOllama();
  await using machine = new Machine();
  // SmolVLM rambles, at a few tokens a second.
  const config = machine.write("bench.toml", `[vision]\ntimeout = 900\n${url ? "" : "max_tokens = 300"}`);
  const env = { GEMMA_MODEL: model, OLLAMA_URL: url ?? ollama.url };
  const session = await machine.serve(["--root", folder, "--root", machine.path("."), "--config", config], env);
  // A call that fails counts as having read nothing.
  const call = async (name: string, args) => (await session.call(name, args, PATIENCE)).data;
  const receipts = readdirSync(folder).filter((name) => name.endsWith(".jpg")).sort().slice(0, RECEIPTS)
    .map((name) => join(folder, name));

  await scoreFields(bench, call, receipts);
  await scoreText(bench, call, receipts);
  await scoreAnswers(bench, call, machine);
}

async function scoreFields(bench: Bench, call, receipts: string[]) {
  const plain = (value) => String(value).toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const fields = [];
  for (const path of receipts) {
    const truth = JSON.parse(readFileSync(path.replace(/jpg$/, "json"), "utf8"));
    const { data, unverified } = await call("extract_data", { path, fields: Object.keys(truth) });
    fields.push(
      ...Object.keys(truth).map((name) => ({
        isRight: plain(data?.[name]) === plain(truth[name]),
        isVerified: Boolean(data?.[name]) && !unverified.includes(name),
      })),
    );
  }
  const verified = fields.filter(({ isVerified }) => isVerified);
  bench.report(`extract_data: right fields, of ${fields.length}`, { value: fields.filter((f) => f.isRight).length });
  bench.report(`  wrong ones among the ${verified.length} verified`, {
    value: verified.filter((f) => !f.isRight).length,
  });
}

async function scoreText(bench: Bench, call, receipts: string[]) {
  const { scoreWords } = await bench.scorer("ocr");
  const f1 = async (engine: string) => {
    const pairs = [];
    for (const path of receipts) {
      const truth = readFileSync(path.replace(/jpg$/, "txt"), "utf8");
      pairs.push({ truth, prediction: (await call("ocr", { path, engine })).text ?? "" });
    }
    return scoreWords(pairs).f1;
  };
  const peer = { name: "embedded", value: await f1("embedded") };
  bench.report("ocr: word F1 by default", { value: await f1("auto"), peer, atLeast: 1 });
  bench.report("ocr: word F1 of the model alone", { value: await f1("ollama") });
}

/** Asks the other four tools about a drawn bill. */
async function scoreAnswers(bench: Bench, call, machine: Machine) {
  const bill = (total: string) => savePicture(machine, `${total}.png`, page(["HARBOUR CAFE", `Total ${total}`]));
  const [path, second] = [await bill("18.50"), await bill("742.95")];
  const question = "What is the total? Answer briefly.";
  const calls = [
    ["analyze_image", { path, question }, "18.50"],
    ["ask_gemma", { prompt: question, images: [path] }, "18.50"],
    ["describe_screenshot", { path, focus: "the total" }, "18.50"],
    ["compare_images", { first: path, second, question: "What is the total after? Answer briefly." }, "742.95"],
  ];
  for (const [name, args, total] of calls) {
    const [answer] = ((await call(name, args)).text ?? "").split("Text on the screen, by OCR:");
    bench.report(`${name}: the model names the total (1 is yes)`, { value: Number(answer.includes(total)) });
  }
}
