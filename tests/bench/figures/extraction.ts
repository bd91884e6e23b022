import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../../harness.ts";
import { addOcrModel, needingOcrModel } from "../../models.ts";
import { scanOf } from "../../tools/pdf/fixtures.ts";
import { type Bench, measureProgram, peakMegabytes } from "../bench.ts";
import { copies, extractAll, pdfsIn, serve } from "../extracting.ts";

const PDFPLUMBER = `
import pdfplumber, sys, time
def read(path):
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_text()
            page.extract_tables()
read(sys.argv[1])
start = time.perf_counter()
for path in sys.argv[1:]:
    read(path)
print(time.perf_counter() - start)
`;

export default async function (bench: Bench) {
  const layout = bench.data("pdf-layout", "layout, scans and speed");
  if (layout) {
    await layoutAndSpeed(bench, layout);
    await scans(bench, layout, { withModel: false });
    if (!needingOcrModel().ignore) await scans(bench, layout, { withModel: true });
  }
  const tables = bench.data("pdf-tables", "tables");
  if (tables) {
    await using machine = new Machine();
    await extractAll(await serve(machine), copies(machine, tables));
    const { f1 } = (await bench.scorer("tables")).scoreTables(tables, machine.project);
    bench.report("pdf-tables, F1", { value: f1, atLeast: 0.98 });
  }
}

async function layoutAndSpeed(bench: Bench, folder: string) {
  await using machine = new Machine();
  const session = await serve(machine);
  await extractAll(session, copies(machine, folder));
  const { overall, teds } = (await bench.scorer("layout")).scoreLayout(folder, machine.project);
  bench.report("pdf-layout, overall", { value: overall, atLeast: 0.93 });
  bench.report("pdf-layout, tables (TEDS)", { value: teds, atLeast: 0.95 });

  const paths = copies(machine, folder);
  const peer = await measureProgram(await bench.pythonPeer("pdfplumber==0.11.9"), ["-c", PDFPLUMBER, ...paths]);
  // pdfplumber leaves the few scanned pages unread, so only the first is like for like.
  for (const [ocr, ending, atLeast] of [["never", "\n", 3], ["auto", "\n\n"]]) {
    // Another ending makes each a new file, so that no page comes from the cache.
    const fresh = copies(machine, folder, (bytes) => Buffer.concat([bytes, Buffer.from(ending)]));
    bench.report(`Warm extraction with ocr ${ocr}`, {
      value: fresh.length / await extractAll(session, fresh, ocr),
      unit: "pages/s",
      peer: { name: "pdfplumber", value: paths.length / Number(peer.stdout) },
      atLeast,
    });
  }
  bench.report("  peak memory", {
    value: peakMegabytes(session.transport.pid),
    unit: "MB",
    peer: { name: "pdfplumber", value: peer.peak },
  });
}

async function scans(bench: Bench, folder: string, { withModel }) {
  await using machine = new Machine();
  if (withModel) addOcrModel(machine);
  const how = withModel ? "with the OCR model" : "without the OCR model";
  const paths = pdfsIn(folder).filter((_, index) => index % 5 === 0).map((name) => {
    const truth = name.replace(/pdf$/, "md");
    machine.write(`truth/${truth}`, readFileSync(join(folder, truth)));
    return machine.write(name, scanOf(readFileSync(join(folder, name)), { dpi: 200 }));
  });
  const session = await serve(machine);
  const seconds = await extractAll(session, paths);
  const { overall, teds } = (await bench.scorer("layout")).scoreLayout(machine.path("truth"), machine.project);
  bench.report(`Every fifth page as a 200 dpi scan ${how}, overall`, { value: overall, atLeast: 0.89 });
  bench.report("  TEDS", { value: teds, atLeast: 0.7 });
  bench.report("  a page", { value: seconds / paths.length, unit: "s" });
  bench.report("  peak memory", { value: peakMegabytes(session.transport.pid), unit: "MB" });
}
