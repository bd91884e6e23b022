import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../../harness.ts";
import { type Bench, measureProgram } from "../bench.ts";
import { copies, extractAll, pdfsIn, serve } from "../extracting.ts";

const PYMUPDF4LLM = `
import pymupdf, pymupdf4llm, sys, time
def read(path):
    with pymupdf.open(path) as pdf:
        pymupdf4llm.to_markdown(pdf, use_ocr=False)
        return pdf.page_count
read(sys.argv[1])
start = time.perf_counter()
pages = sum(read(path) for path in sys.argv[1:])
print(pages, time.perf_counter() - start)
`;

/** Every third report by name. One fault was found on these and fixed, so new tuning needs other reports to hold out. */
const isHeldOut = (index: number) => index % 3 === 2;

export default async function (bench: Bench) {
  const folder = bench.data("statements", "financial statements");
  if (!folder) return;
  await using machine = new Machine();
  const session = await serve(machine);
  const paths = copies(machine, folder);
  await extractAll(session, paths, "never");
  pdfsIn(folder).forEach((name, index) =>
    machine.write(`${isHeldOut(index) ? "held out" : "tuned on"}/${name}`, readFileSync(join(folder, name)))
  );
  const { scoreStatements } = await bench.scorer("statements");
  for (const part of ["tuned on", "held out", "all"]) {
    const { rows, headed } = scoreStatements(part === "all" ? folder : machine.path(part), machine.project);
    bench.report(`statements, ${part}: rows`, { value: rows, atLeast: 0.99 });
    bench.report(`statements, ${part}: headed`, { value: headed, atLeast: 0.98 });
  }

  const peer = await measureProgram(await bench.pythonPeer("pymupdf4llm==2.2"), ["-c", PYMUPDF4LLM, ...paths]);
  const [pages, seconds] = peer.stdout.trim().split("\n").at(-1).split(" ").map(Number);
  // Another ending makes each a new file, so that no page comes from the cache.
  const fresh = copies(machine, folder, (bytes) => Buffer.concat([bytes, Buffer.from("\n")]));
  bench.report("statements, warm extraction with ocr never", {
    value: pages / await extractAll(session, fresh, "never"),
    unit: "pages/s",
    peer: { name: "pymupdf4llm", value: pages / seconds },
    atLeast: 10,
  });
}
