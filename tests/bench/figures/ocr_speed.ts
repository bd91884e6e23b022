// The time and memory of OCR, with and without its model, beside native Tesseract and RapidOCR.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Machine } from "../../harness.ts";
import { savePicture } from "../../pictures/formats.ts";
import { type Bench, costOf, measureProgram, medianMs, percentile } from "../bench.ts";
import { denseA4, machineWithModel, picturesIn, runRapidOcr, tesseractVariables } from "../ocr/setup.ts";

/** Which receipt is timed. It has the usual length. */
const RECEIPT = 8;
const WARM_RUNS = 3;

export default async function (bench: Bench) {
  await using plain = new Machine();
  await using equipped = machineWithModel(bench);
  const page = await savePicture(plain, "a4.png", denseA4());
  const env = tesseractVariables(plain);

  const a4 = await measure(plain, page, { language: "eng" });
  bench.compare(
    "An A4 page at 300 dpi",
    a4.first,
    "tesseract",
    await measureProgram("tesseract", [page, "-"], { env }),
  );
  bench.report("  that memory, in a new build's first call", { value: a4.first.peak, unit: "MB", atMost: 550 });
  bench.report("  warm, finding its language", {
    value: a4.warm,
    unit: "s",
    peer: { name: "told that it is English", value: a4.other },
    atMost: 1.1,
  });
  if (equipped) await compareWithModel(bench, equipped, { name: "That page", path: page, without: a4, atMost: 1.3 });

  const folder = bench.data("ocr", "a receipt");
  if (equipped && folder) {
    const { path } = picturesIn(folder)[RECEIPT];
    await compareWithModel(bench, equipped, {
      name: "A receipt",
      path,
      without: await measure(plain, path),
      atMost: 2.5,
    });
  }
}

/**
 * The cost of a server's `first` call, with an empty cache, and the seconds of a `warm` one. With `otherArguments`, calls
 * that have those take turns with the warm ones, and `other` is their seconds.
 */
async function measure(machine: Machine, picture: string, otherArguments?) {
  const session = await machine.serve(["--timeout", "600"], {
    XDG_CACHE_HOME: join(machine.home, crypto.randomUUID()),
  });
  const path = machine.write(`timed-${basename(picture)}`, readFileSync(picture));
  const read = (more = {}) => session.data("ocr", { path, engine: "embedded", ...more });
  const first = await costOf(session, () => read());
  const [warm, other] = [[], []];
  for (let run = 0; run < WARM_RUNS; run++) {
    warm.push(await medianMs(1, () => read()) / 1000);
    if (otherArguments) other.push(await medianMs(1, () => read(otherArguments)) / 1000);
  }
  await session.client.close();
  return { first, warm: percentile(warm), other: percentile(other) };
}

async function compareWithModel(bench: Bench, machine: Machine, { name, path, without, atMost }) {
  const { first, warm } = await measure(machine, path);
  const peer = { name: "without it", value: without.warm };
  bench.report(`${name} with the OCR model, warm`, { value: warm, unit: "s", peer, atMost });
  bench.report("  peak memory", { value: first.peak, unit: "MB", atMost: 750 });
  bench.report("  without the model", { value: without.first.peak, unit: "MB" });
  const rapid = await runRapidOcr(bench, [path]);
  bench.report("  RapidOCR, warm", { value: rapid.seconds, unit: "s" });
  bench.report("  its peak memory", { value: rapid.peak, unit: "MB" });
}
