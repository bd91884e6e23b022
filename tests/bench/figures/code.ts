import { existsSync, globSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { INSTALLED, Machine, runProgram } from "../../harness.ts";
import { type Bench, medianMs, peakMegabytes } from "../bench.ts";
import { jsonLines, ndcg } from "../retrieval.ts";

export default async function (bench: Bench) {
  const data = bench.data("code-search", "nDCG@10 of code_search");
  if (!data) return;
  const pins = readFileSync(join(data, "packages.txt"), "utf8").trim().split("\n");
  const library = await install(pins);
  await using machine = new Machine();
  const session = await machine.serve(["--root", library]);
  const queries = [];
  let sum = 0;
  for (const name of pins.map((pin) => pin.split("=")[0])) {
    const [folder, path] = [join(data, name), join(library, "site-packages", name)];
    const value = await ndcg(
      bench,
      folder,
      machine,
      async (query) =>
        (await session.data("code_search", { query, path })).results.map((result) => relative(path, result.path)),
    );
    bench.report(`nDCG@10 on ${name}`, { value });
    const own = jsonLines(folder, "queries");
    queries.push(...own);
    sum += value * own.length;
  }
  bench.report(`nDCG@10 on all ${queries.length} queries, with no model`, {
    value: sum / queries.length,
    atLeast: 0.88,
  });

  for (const copies of [1, 10]) await speed(bench, { library, copies, queries });
}

/** In a project that holds some copies of Python's library. */
async function speed(bench: Bench, { library, copies, queries }) {
  await using machine = new Machine();
  const sources = globSync("**/*.py", { cwd: library });
  for (let copy = 0; copy < copies; copy++) {
    for (const file of sources) machine.write(`copy${copy}/${file}`, readFileSync(join(library, file)));
  }
  let files;
  const indexing = await medianMs(1, async () => ({ files } = await machine.json(["code-index", "."])));
  bench.report(`Indexing ${files} files of Python's library`, { value: indexing / 1_000, unit: "s" });
  const session = await machine.serve();
  const warm = await medianMs(31, (run) => session.data("code_search", { query: queries[run].text, path: "." }));
  bench.report("Warm code_search there", { value: warm, unit: "ms" });
  bench.report("Peak memory of server and sandbox", { value: peakMegabytes(session.transport.pid), unit: "MB" });
}

async function install(pins: string[]) {
  const prefix = join(INSTALLED, "code-search");
  if (!existsSync(prefix)) {
    const packages = pins.map((pin) => pin.replace("fastapi", "fastapi-core"));
    const { code, stderr } = await runProgram("micromamba", [
      "create",
      "-y",
      "-p",
      prefix,
      "-c",
      "conda-forge",
      "python=3.13",
      ...packages,
    ]);
    if (code !== 0) throw new Error(stderr);
  }
  return Deno.realPathSync(join(prefix, "lib/python3.13"));
}
