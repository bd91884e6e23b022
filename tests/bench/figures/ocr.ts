// The accuracy of OCR without its model, beside native Tesseract.
import { readFileSync } from "node:fs";
import { Machine, runProgram } from "../../harness.ts";
import { BUILT_IN_LETTERS } from "../../pictures/languages.ts";
import { type Bench, processTree } from "../bench.ts";
import { readAll, reportLanguages, reportScreenshots, reportWordF1 } from "../ocr/accuracy.ts";
import { picturesIn, tesseractVariables } from "../ocr/setup.ts";

const TICKS_PER_SECOND = 100;

export default async function (bench: Bench) {
  await using machine = new Machine();
  const folder = bench.data("ocr", "word F1 and CPU time");
  const session = await machine.serve([
    "--timeout",
    "600",
    "--root",
    machine.path("."),
    ...folder ? ["--root", folder] : [],
  ]);
  await reportLanguages(bench, machine, session, BUILT_IN_LETTERS);
  if (!folder) return;

  const pictures = picturesIn(folder);
  const start = cpuSeconds(session.transport.pid);
  const [read, native] = await Promise.all([readAll(session, pictures), runTesseract(machine, pictures)]);
  const seconds = cpuSeconds(session.transport.pid) - start;
  await reportWordF1(bench, read, { atLeast: 0.849, peer: { name: "tesseract", texts: native.texts } });
  bench.report("CPU time", {
    value: seconds,
    unit: "s",
    peer: { name: "tesseract", value: native.seconds },
    atMost: 2,
  });
  await reportScreenshots(bench, machine, session);
}

async function runTesseract(machine: Machine, pictures) {
  const result = { texts: [], seconds: 0 };
  const env = { ...tesseractVariables(machine), TIMEFORMAT: "%U %S", LC_ALL: "C" };
  for (const { path } of pictures) {
    const { stdout, stderr } = await runProgram("bash", ["-c", 'time tesseract "$0" - 2>/dev/null', path], { env });
    result.texts.push(stdout);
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
