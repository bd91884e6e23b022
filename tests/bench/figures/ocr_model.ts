// The accuracy of OCR with its model, beside RapidOCR, which runs the same model natively.
import { BUILT_IN_LETTERS, MODEL_LETTERS } from "../../pictures/languages.ts";
import type { Bench } from "../bench.ts";
import { readAll, reportLanguages, reportScreenshots, reportWordF1 } from "../ocr/accuracy.ts";
import { machineWithModel, picturesIn, runRapidOcr } from "../ocr/setup.ts";

export default async function (bench: Bench) {
  await using machine = machineWithModel(bench);
  if (!machine) return;
  const folder = bench.data("ocr", "word F1");
  const session = await machine.serve([
    "--timeout",
    "600",
    "--root",
    machine.path("."),
    ...folder ? ["--root", folder] : [],
  ]);
  await reportLanguages(bench, machine, session, BUILT_IN_LETTERS);
  await reportLanguages(bench, machine, session, MODEL_LETTERS);
  if (!folder) return;

  const pictures = picturesIn(folder);
  const read = await readAll(session, pictures);
  const { texts } = await runRapidOcr(bench, pictures.map(({ path }) => path));
  await reportWordF1(bench, read, { atLeast: 0.92, peer: { name: "RapidOCR", texts } });
  await reportScreenshots(bench, machine, session);
}
