// The embedded engines beside native Tesseract and RapidOCR.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Machine, PROJECT, runProgram } from "../../harness.ts";
import { addOcrModel, needingOcrModel } from "../../models.ts";
import { draw, FONTS, INVOICE, writing } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { BUILT_IN_LETTERS, letter, MODEL_LETTERS, wrongCharacters } from "../../pictures/languages.ts";
import { type Bench, costOf, measureProgram, medianMs, processTree } from "../bench.ts";
import { drawScreenshots } from "../ocr/screenshots.ts";

const LANGUAGE_DATA = join(PROJECT, "node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz");
const TICKS_PER_SECOND = 100;
/** Which receipt is timed. It has the usual length. */
const RECEIPT = 8;
/** The first picture is read twice, so that the times are warm ones. */
const RAPID_OCR = `
import json, sys, time
from rapidocr import RapidOCR
engine = RapidOCR()
engine(sys.argv[1])
start = time.perf_counter()
texts = ["\\n".join(engine(path).txts or []) for path in sys.argv[1:]]
print(json.dumps({"texts": texts, "seconds": time.perf_counter() - start}))
`;

export default async function (bench: Bench) {
  await using machine = new Machine();
  machine.write("tessdata/eng.traineddata", gunzipSync(readFileSync(LANGUAGE_DATA)));
  await fullPages(bench, machine);
  await languages(bench, machine, BUILT_IN_LETTERS, "without the model");
  await using equipped = needingOcrModel().ignore
    ? bench.skip("the OCR model", "run scripts/install/ocr_model.sh")
    : new Machine();
  if (equipped) {
    addOcrModel(equipped);
    await languages(bench, equipped, { ...BUILT_IN_LETTERS, ...MODEL_LETTERS }, "with the model");
    await costOfModel(bench, { name: "An A4 page", path: machine.path("a4.png"), atMost: 1.3 }, [machine, equipped]);
  }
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
  bench.report("word F1 on receipts and magazine pages", { value: score.f1, atLeast: 0.849 });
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

  if (equipped) {
    const withModel = await equipped.serve(["--root", folder]);
    const f1 = scoreWords(await readAll(withModel, scans, "embedded")).f1;
    bench.report("word F1 with the OCR model", { value: f1, atLeast: 0.92 });
    const { texts } = await rapidOcr(bench, scans.map(({ path }) => path));
    const peer = scoreWords(scans.map(({ truth }, index) => ({ truth, prediction: texts[index] })));
    bench.report("word F1 of RapidOCR, with the same model", { value: peer.f1 });
    const shots = await readAll(withModel, await drawScreenshots(equipped), "embedded");
    bench.report("word F1 on screenshots, with the OCR model", { value: scoreWords(shots).f1, atLeast: 0.95 });
    const path = scans.filter(({ path }) => path.endsWith(".jpg"))[RECEIPT].path;
    await costOfModel(bench, { name: "A receipt", path, atMost: 2.5 }, [machine, equipped]);
  }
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
    if (file === path) bench.report("  that memory", { value: ours.peak, unit: "MB", atMost: 550 });
  }
}

/** The worst share of wrong characters in a drawn letter, over some languages and two fonts. */
async function languages(bench: Bench, machine: Machine, letters, how: string) {
  const session = await machine.serve();
  const results = [];
  for (const [name, lines] of Object.entries(letters)) {
    for (const font of [FONTS.sans, FONTS.serif]) {
      const path = await savePicture(machine, "letter.png", letter(lines, { font }));
      results.push({
        name,
        wrong: wrongCharacters((await session.data("ocr", { path, engine: "embedded" })).text, lines),
      });
    }
  }
  await session.client.close();
  const { name, wrong } = results.sort((a, b) => b.wrong - a.wrong)[0];
  bench.report(`wrong characters ${how}, in the worst language (${name})`, {
    value: 100 * wrong,
    unit: "%",
    atMost: 2,
  });
}

/** The warm time and the peak memory for one picture: without the OCR model, with it, and by RapidOCR. */
async function costOfModel(bench: Bench, { name, path, atMost }, machines: Machine[]) {
  const costs = [];
  for (const machine of machines) {
    const session = await machine.serve(["--timeout", "600"]);
    const request = { path: machine.write(`timed-${basename(path)}`, readFileSync(path)), engine: "embedded" };
    const { peak } = await costOf(session, () => session.data("ocr", request));
    costs.push({ peak, seconds: await medianMs(3, () => session.data("ocr", request)) / 1000 });
    await session.client.close();
  }
  const [without, { seconds, peak }] = costs;
  const peer = { name: "without it", value: without.seconds };
  bench.report(`${name} with the OCR model, warm`, { value: seconds, unit: "s", peer, atMost });
  bench.report("  peak memory", { value: peak, unit: "MB", atMost: 750 });
  const rapid = await rapidOcr(bench, [path]);
  bench.report("  RapidOCR, warm", { value: rapid.seconds, unit: "s" });
  bench.report("  its peak memory", { value: rapid.peak, unit: "MB" });
}

async function rapidOcr(bench: Bench, paths: string[]) {
  const python = await bench.pythonPeer("rapidocr==3.10.0", "onnxruntime", "opencv-python-headless");
  const { stdout, peak } = await measureProgram(python, ["-c", RAPID_OCR, ...paths]);
  return { ...JSON.parse(stdout), peak };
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

/** The user and system time of a server and its live sandboxes. */
function cpuSeconds(pid: number) {
  const ticks = processTree(pid).flatMap((member) =>
    readFileSync(`/proc/${member}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13)
  );
  return ticks.reduce((sum, count) => sum + Number(count), 0) / TICKS_PER_SECOND;
}
