// What the OCR groups share: the pictures, a machine with the model, and the two peers.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Machine, PROJECT } from "../../harness.ts";
import { addOcrModel, needingOcrModel } from "../../models.ts";
import { draw, writing } from "../../pictures/draw.ts";
import { BUILT_IN_LETTERS } from "../../pictures/languages.ts";
import { type Bench, measureProgram } from "../bench.ts";

const LANGUAGE_DATA = join(PROJECT, "node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz");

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

/** The data set's pictures, each with its true text and its `part`. Every second receipt is held out from tuning. */
export function picturesIn(folder: string) {
  const names = readdirSync(folder).sort();
  const picture = (name: string, part: string) => (
    { path: join(folder, name), truth: readFileSync(join(folder, name.replace(/\w+$/, "txt")), "utf8"), part }
  );
  return [
    ...names.filter((name) => name.endsWith(".jpg"))
      .map((name, index) => picture(name, index % 2 === 0 ? "tuned receipts" : "held-out receipts")),
    ...names.filter((name) => name.endsWith(".tif")).map((name) => picture(name, "magazine pages")),
  ];
}

/** A page of English prose at 300 dpi. */
export function denseA4() {
  const { eng } = BUILT_IN_LETTERS;
  const lines = Array.from({ length: 44 }, (_, index) => `${eng[index % 3]} ${eng[(index + 1) % 3].slice(0, 23)}`);
  return draw(2480, 3508, [writing(lines, { x: 200, y: 300, size: 44 })], "#fffff0");
}

/** A machine that has the OCR model, or undefined, having said that it is skipped. */
export function machineWithModel(bench: Bench) {
  if (needingOcrModel().ignore) return bench.skip("the OCR model", "run scripts/install/ocr_model.sh");
  const machine = new Machine();
  addOcrModel(machine);
  return machine;
}

/** The variables that run native Tesseract on one thread, with the language data that toolbox has. */
export function tesseractVariables(machine: Machine) {
  machine.write("tessdata/eng.traineddata", gunzipSync(readFileSync(LANGUAGE_DATA)));
  return { OMP_THREAD_LIMIT: "1", TESSDATA_PREFIX: machine.path("tessdata") };
}

/** RapidOCR's text for each picture, its seconds for all of them, and its peak megabytes. */
export async function runRapidOcr(bench: Bench, paths: string[]) {
  const python = await bench.pythonPeer("rapidocr==3.10.0", "onnxruntime", "opencv-python-headless");
  const { stdout, peak } = await measureProgram(python, ["-c", RAPID_OCR, ...paths]);
  return { ...JSON.parse(stdout), peak };
}
