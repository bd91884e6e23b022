// The time and memory of OCR for a file of ten pages, without its model, beside native Tesseract.
import { Machine } from "../../harness.ts";
import { savePicture } from "../../pictures/formats.ts";
import { type Bench, costOf, measureProgram } from "../bench.ts";
import { denseA4, tesseractVariables } from "../ocr/setup.ts";

export default async function (bench: Bench) {
  await using machine = new Machine();
  const path = await savePicture(machine, "ten.tif", ...Array(10).fill(denseA4()));
  const session = await machine.serve(["--timeout", "600", "--max-output-chars", "100000"]);
  const ours = await costOf(session, () => session.data("ocr", { path, engine: "embedded" }));
  const theirs = await measureProgram("tesseract", [path, "-"], { env: tesseractVariables(machine) });
  bench.compare("Ten A4 pages", ours, "tesseract", theirs);
}
