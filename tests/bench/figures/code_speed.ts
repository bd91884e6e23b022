// The code tools in ten copies of Python's library, beside ripgrep. Each copy's files differ, so each must be parsed.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Machine } from "../../harness.ts";
import { type Bench, measureProgram, medianMs, peakMegabytes, processTree } from "../bench.ts";
import { pythonLibrary } from "../code/projects.ts";
import { jsonLines } from "../retrieval.ts";

const COPIES = 10;
const TICKS_A_SECOND = 100;
const RUNS = 9;
const IDLE_CHECK_MS = 10_000;
const IDLE_CPU_SECONDS = 0.1;
const WARM_SYMBOLS =
  "urlencode Blueprint.register jsonify mkdtemp PreparedRequest unhexlify Client.get gethostname CliRunner".split(" ");
const FIRST_SYMBOLS =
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

  const queries = jsonLines(join(data, "flask"), "queries").map(({ text }) => text);
  const questions = {
    code_search: { first: queries.slice(0, RUNS), warm: queries.slice(RUNS), input: (query) => ({ query }) },
    code_references: { first: FIRST_SYMBOLS, warm: WARM_SYMBOLS, input: (symbol) => ({ symbol }) },
  };
  for (const [tool, { first, input }] of Object.entries(questions)) {
    const value = await medianMs(RUNS, (run) => answer(session, tool, { ...input(first[run]), path: "." }));
    bench.report(`${tool}, with its files still to parse`, { value, unit: "ms" });
  }
  const parsing = await medianMs(1, () => untilIdle(session));
  bench.report("Parsing the rest in the background", { value: parsing / 1_000, unit: "s" });

  const ripgrep = (run) => measureProgram("rg", ["-nw", WARM_SYMBOLS[run].split(".").at(-1), machine.project]);
  const peer = { name: "ripgrep", value: await medianMs(RUNS, ripgrep) };
  // No question is asked twice, and each follows an edit, as an agent's do.
  for (const [tool, { warm, input }] of Object.entries(questions)) {
    const value = await medianMs(RUNS, (run) => {
      machine.write("edited.py", `def ${tool}_${run}(): pass\n`);
      return answer(session, tool, { ...input(warm[run]), path: "." });
    });
    bench.report(`${tool}, warm`, { value, unit: "ms", peer, atMost: 1 });
  }
  bench.report("Peak memory by then", { value: peakMegabytes(pid), unit: "MB", atMost: 500 });
}

/** Waits until the server has no work left. Calls keep its sandbox from ending meanwhile. */
async function untilIdle(session) {
  for (let used = Infinity; used > IDLE_CPU_SECONDS;) {
    await session.data("code_index", { path: "." });
    const before = cpuSeconds(session.transport.pid);
    await sleep(IDLE_CHECK_MS);
    used = cpuSeconds(session.transport.pid) - before;
  }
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
