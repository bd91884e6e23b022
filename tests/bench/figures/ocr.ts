// The embedded engine beside native Tesseract. With OCR_BENCH_MODEL and OCR_BENCH_OLLAMA_URL set, that model too.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Machine, PROJECT, runProgram } from "../../harness.ts";
import { draw, INVOICE, writing } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { type Bench, costOf, measureProgram, processTree } from "../bench.ts";
import { drawScreenshots } from "../ocr/screenshots.ts";

const LANGUAGE_DATA = join(PROJECT, "node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz");
const TICKS_PER_SECOND = 100;

export default async function (bench: Bench) {
  await using machine = new Machine();
  machine.write("tessdata/eng.traineddata", gunzipSync(readFileSync(LANGUAGE_DATA)));
  await fullPages(bench, machine);
  const folder = bench.data("ocr", "word F1 and CPU time");
  if (!folder) return;
  const { scoreWords } = await bench.scorer("ocr");
  const scans = readdirSync(folder).filter((name) => /\.(jpg|tif)$/.test(name)).sort().map((name) => (
    { path: join(folder, name), truth: readFileSync(join(folder, name.replace(/\w+$/, "txt")), "utf8") }
  ));
  const session = await machine.serve(["--root", folder]);

  const start = cpuSeconds(session.transport.pid);
  const [ours, theirs] = await Promise.all([readAll(session, scans, "embedded"), readNatively(machine, scans)]);
  const seconds = cpuSeconds(session.transport.pid) - start;
  const [score, native] = [scoreWords(ours), scoreWords(theirs.pairs)];
  bench.report("word F1 on receipts and magazine pages", { value: score.f1, atLeast: 0.82 });
  bench.report("recall on them", { value: score.recall, atLeast: 0.769 });
  bench.report("word F1 of tesseract, with the same language data", { value: native.f1 });
  bench.report("CPU time", {
    value: seconds,
    unit: "s",
    peer: { name: "tesseract", value: theirs.seconds },
    atMost: 2,
  });
  const screenshots = await readAll(session, await drawScreenshots(machine), "embedded");
  bench.report("word F1 on screenshots", { value: scoreWords(screenshots).f1, atLeast: 0.95 });

  const [GEMMA_MODEL, OLLAMA_URL] = ["OCR_BENCH_MODEL", "OCR_BENCH_OLLAMA_URL"].map((name) => Deno.env.get(name));
  if (!GEMMA_MODEL || !OLLAMA_URL) return bench.skip("a vision model", "set OCR_BENCH_MODEL and OCR_BENCH_OLLAMA_URL");
  const withModel = await machine.serve(["--root", folder], { GEMMA_MODEL, OLLAMA_URL });
  bench.report(`word F1 of ${GEMMA_MODEL}`, { value: scoreWords(await readAll(withModel, scans, "ollama")).f1 });
  bench.report(`receipt fields that ${GEMMA_MODEL} gets right`, { value: await shareOfFields(withModel, scans) });
}

async function fullPages(bench: Bench, machine: Machine) {
  const lines = Array.from({ length: 44 }, (_, index) => `${INVOICE[index % 3]}, and ${INVOICE[(index + 1) % 3]}`);
  const text = writing(lines, { x: 200, y: 300, size: 44 });
  const sheet = draw(2480, 3508, [text], "#fffff0");
  const path = await savePicture(machine, "a4.png", sheet);
  await savePicture(machine, "ten.tif", ...Array(10).fill(sheet));
  const env = { OMP_THREAD_LIMIT: "1", TESSDATA_PREFIX: machine.path("tessdata") };
  for (const [name, file] of [["An A4 page", path], ["Ten A4 pages", machine.path("ten.tif")]]) {
    const session = await machine.serve(["--timeout", "600", "--max-output-chars", "100000"]);
    const ours = await costOf(session, () => session.data("ocr", { path: file, engine: "embedded" }));
    await session.client.close();
    bench.compare(`${name} at 300 dpi`, ours, "tesseract", await measureProgram("tesseract", [file, "-"], { env }));
    if (file === path) bench.report("  that memory", { value: ours.peak, unit: "MB", atMost: 700 });
  }
}

/** A call that fails counts as having read nothing. */
async function readAll(session, pictures, engine: string) {
  const pairs = [];
  for (const { path, truth } of pictures) {
    pairs.push({ truth, prediction: (await session.call("ocr", { path, engine })).data.text ?? "" });
  }
  return pairs;
}

async function readNatively(machine: Machine, pictures) {
  const result = { pairs: [], seconds: 0 };
  const env = { OMP_THREAD_LIMIT: "1", TESSDATA_PREFIX: machine.path("tessdata"), TIMEFORMAT: "%U %S", LC_ALL: "C" };
  for (const { path, truth } of pictures) {
    const { stdout, stderr } = await runProgram("bash", ["-c", 'time tesseract "$0" - 2>/dev/null', path], { env });
    result.pairs.push({ truth, prediction: stdout });
    for (const seconds of stderr.trim().split(" ")) result.seconds += Number(seconds);
  }
  return result;
}

async function shareOfFields(session, scans) {
  const plain = (value) => String(value).toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const marks = [];
  for (const { path } of scans.filter(({ path }) => path.endsWith(".jpg"))) {
    const truth = JSON.parse(readFileSync(path.replace(/jpg$/, "json"), "utf8"));
    const { data } = (await session.call("extract_data", { path, fields: Object.keys(truth) })).data;
    marks.push(...Object.keys(truth).map((field) => plain(data?.[field]) === plain(truth[field])));
  }
  return marks.filter(Boolean).length / marks.length;
}

/** The user and system time of a server and its live sandboxes. */
function cpuSeconds(pid: number) {
  const ticks = processTree(pid).flatMap((member) =>
    readFileSync(`/proc/${member}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13)
  );
  return ticks.reduce((sum, count) => sum + Number(count), 0) / TICKS_PER_SECOND;
}
