// The code tools in ten copies of Python's library, beside ripgrep. Each copy's files differ, so each must be parsed.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../../harness.ts";
import { type Bench, measureProgram, medianMs, peakMegabytes, processTree } from "../bench.ts";
import { pythonLibrary } from "../code/projects.ts";
import { jsonLines } from "../retrieval.ts";

const COPIES = 10;
const TICKS_A_SECOND = 100;
const SYMBOLS =
  "urlsplit Flask.route make_response copyfileobj HTTPAdapter b64encode Session.send getaddrinfo TestClient".split(" ");

export default async function (bench: Bench) {
  const data = bench.data("code-search", "Speed of the code tools");
  if (!data) return;
  const library = await pythonLibrary(readFileSync(join(data, "packages.txt"), "utf8").trim().split("\n"));
  await using machine = new Machine();
  for (const file of globSync("**/*.py", { cwd: library })) {
    const bytes = readFileSync(join(library, file));
    for (let copy = 0; copy < COPIES; copy++) {
      machine.write(`copy${copy}/${file}`, Buffer.concat([bytes, Buffer.from(`\n# ${copy}\n`)]));
    }
  }
  const session = await machine.serve();
  const { pid } = session.transport;
  let index;
  const indexing = await medianMs(1, async () => {
    do index = await session.data("code_index", { path: "." }); while (index.pending > 0);
  });
  bench.report(`Indexing ${index.files} files`, { value: indexing / 1_000, unit: "s", atMost: 60 });
  bench.report("  processor time", { value: cpuSeconds(pid), unit: "s" });
  bench.report("  peak memory of server and sandbox", { value: peakMegabytes(pid), unit: "MB", atMost: 500 });

  const ripgrep = (run) => measureProgram("rg", ["-nw", SYMBOLS[run].split(".").at(-1), machine.project]);
  const peer = { name: "ripgrep", value: await medianMs(SYMBOLS.length, ripgrep) };
  const queries = jsonLines(join(data, "flask"), "queries");
  const calls = {
    code_search: (run) => answer(session, "code_search", { query: queries[run].text, path: "." }),
    code_references: (run) => answer(session, "code_references", { symbol: SYMBOLS[run], path: "." }),
  };
  for (const [tool, call] of Object.entries(calls)) {
    bench.report(`${tool}, with its files still to parse`, { value: await medianMs(SYMBOLS.length, call), unit: "ms" });
    bench.report(`${tool}, warm`, { value: await medianMs(SYMBOLS.length, call), unit: "ms", peer, atMost: 1 });
  }
  bench.report("Peak memory by then", { value: peakMegabytes(pid), unit: "MB", atMost: 500 });
}

/** Calls a tool again for as long as it runs out of time, as its error asks. */
async function answer(session, tool: string, input) {
  const { isError, data, text } = await session.call(tool, input);
  if (isError && data.error.code === "timeout") await answer(session, tool, input);
  else if (isError) throw new Error(text);
}

/** The processor time that a process and its live descendants have used. */
function cpuSeconds(pid: number) {
  const ticks = processTree(pid).flatMap((member) =>
    readFileSync(`/proc/${member}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13)
  );
  return ticks.reduce((sum, count) => sum + Number(count), 0) / TICKS_A_SECOND;
}
