import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sheetData, workbookFile } from "../../engines/document/read/office_files.ts";
import { Machine } from "../../harness.ts";
import { type Bench, costOf, measureProgram, processTree } from "../bench.ts";

const MARKITDOWN = `
import pathlib, sys, time
from markitdown import MarkItDown
converter = MarkItDown()
def read_all():
    for path in map(pathlib.Path, sys.argv[2:]):
        try:
            text = converter.convert(path).markdown
        except Exception:
            text = ""
        (pathlib.Path(sys.argv[1]) / (path.name + ".md")).write_text(text)
read_all()
start, cpu = time.perf_counter(), time.process_time()
read_all()
print(time.perf_counter() - start, cpu, time.process_time() - cpu)
`;

export default async function (bench: Bench) {
  const folder = bench.data("documents", "recall, precision and time");
  if (folder) await againstMarkItDown(bench, folder);
  for (const rows of [100_000, 1_000_000]) await workbook(bench, rows);
}

async function againstMarkItDown(bench: Bench, folder: string) {
  await using machine = new Machine();
  const names = readdirSync(folder).filter((name) => !name.endsWith(".md"));
  const paths = names.map((name) => machine.write(`files/${name}`, readFileSync(join(folder, name))));
  machine.write("theirs/.keep", "");
  const python = await bench.pythonPeer("markitdown[docx,xlsx,xls,pptx,outlook]==0.1.10");
  const peer = await measureProgram(python, ["-c", MARKITDOWN, machine.path("theirs"), ...paths]);
  const [theirWarm, theirColdCpu, theirWarmCpu] = peer.stdout.split(" ").map(Number);

  const start = performance.now();
  const session = await machine.serve(["--toolsets", "documents"]);
  const readAll = async () => {
    for (const name of names) machine.write(`ours/${name}.md`, await markdownOf(session, `files/${name}`));
  };
  await readAll();
  const cold = (performance.now() - start) / 1000;
  const coldCpu = cpuSeconds(session);
  const warm = await costOf(session, readAll);
  const warmCpu = cpuSeconds(session) - coldCpu;

  const { scoreDocuments } = await bench.scorer("documents");
  const [ourScore, theirScore] = ["ours", "theirs"].map((side) => scoreDocuments(folder, machine.path(side)));
  for (const [figure, atLeast] of [["recall", 0.98], ["precision", 0.88]]) {
    bench.report(`documents, ${figure}`, { value: ourScore[figure], atLeast });
    bench.report("  MarkItDown's", { value: theirScore[figure] });
  }
  const times = [
    ["The folder, from the start of the program", cold, peer.seconds - theirWarm, 0.5],
    ["  CPU time", coldCpu, theirColdCpu],
    ["The folder again", warm.seconds, theirWarm, 0.5],
    ["  CPU time", warmCpu, theirWarmCpu],
  ];
  for (const [figure, value, theirs, atMost] of times) {
    bench.report(figure, { value, unit: "s", peer: { name: "MarkItDown", value: theirs }, atMost });
  }
  bench.report("  peak memory", { value: warm.peak, unit: "MB", peer: { name: "MarkItDown", value: peer.peak } });
}

/** The CPU time of a server and its sandboxes so far. Linux counts it in hundredths of a second. */
function cpuSeconds(session) {
  const ticks = processTree(session.transport.pid).flatMap((pid) =>
    readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ").slice(11, 15)
  );
  return ticks.reduce((sum, count) => sum + Number(count), 0) / 100;
}

/** A file's whole text, read on as an agent would. */
async function markdownOf(session, path: string) {
  let markdown = "";
  for (let offset = 0; offset !== undefined;) {
    const part = await session.data("read_document", { path, offset });
    markdown += part.markdown;
    offset = part.next_offset;
  }
  return markdown;
}

/** The first call of a new server. Its file is past a stated limit if it is refused. */
async function workbook(bench: Bench, count: number) {
  await using machine = new Machine();
  const rows = Array.from({ length: count }, (_, row) => [row, `Customer ${row}`, row % 97, row * 1.25, `R${row % 7}`]);
  const sheet = sheetData([["Order", "Customer", "Crates", "Total", "Region"], ...rows]);
  const path = machine.write("orders.xlsx", workbookFile({ Orders: sheet }));
  const session = await machine.serve(["--toolsets", "documents"]);
  const cpuAtStart = cpuSeconds(session);
  let outcome;
  const { seconds, peak } = await costOf(session, async () => {
    const { isError, text } = await session.call("read_document", { path });
    if (!text.includes(isError ? "more than" : "Customer 1 ")) throw new Error(text);
    outcome = isError ? "refused" : "the first part";
  });
  bench.report(`A workbook of ${count.toLocaleString("en")} rows, ${outcome}`, {
    value: seconds,
    unit: "s",
    atMost: 3,
  });
  bench.report("  CPU time", { value: cpuSeconds(session) - cpuAtStart, unit: "s" });
  bench.report("  peak memory", { value: peak, unit: "MB", atMost: 500 });
}
