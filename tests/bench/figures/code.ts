import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Machine } from "../../harness.ts";
import type { Bench } from "../bench.ts";
import { pythonLibrary } from "../code/projects.ts";
import { jsonLines, ndcg } from "../retrieval.ts";

export default async function (bench: Bench) {
  const data = bench.data("code-search", "nDCG@10 of code_search");
  if (!data) return;
  const pins = readFileSync(join(data, "packages.txt"), "utf8").trim().split("\n");
  const library = await pythonLibrary(pins);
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
    atLeast: 0.923,
  });
}
