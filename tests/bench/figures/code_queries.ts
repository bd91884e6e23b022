// code_search on Go and TypeScript projects. TOOLBOX_BENCH_MISSES=1 prints the tuning queries that fall short.
import { relative } from "node:path";
import { Machine } from "../../harness.ts";
import type { Bench } from "../bench.ts";
import { project } from "../code/projects.ts";
import { HELD_OUT, TUNING } from "../code/queries.ts";

export default async function (bench: Bench) {
  for (const [part, projects] of Object.entries({ tuning: TUNING, "held-out": HELD_OUT })) {
    const scores = [];
    for (const [name, queries] of Object.entries(projects)) {
      const path = await project(name);
      await using machine = new Machine();
      const session = await machine.serve(["--root", path]);
      for (const [query, answers] of Object.entries(queries)) {
        const { results } = await session.data("code_search", { query, path });
        const files = [...new Set(results.map((result) => relative(path, result.path)))];
        scores.push(ndcgOf(files, answers.split(" ")));
        if (Deno.env.get("TOOLBOX_BENCH_MISSES") && projects === TUNING && scores.at(-1) < 0.8) {
          console.log(
            `${query}: wanted ${answers}; got ${
              results.slice(0, 4).map((one) => `${relative(path, one.path)} ${one.symbol}`)
            }`,
          );
        }
      }
    }
    const value = scores.reduce((sum, score) => sum + score) / scores.length;
    bench.report(`nDCG@10 on ${scores.length} ${part} queries`, { value, atLeast: 0.8 });
  }
}

function ndcgOf(files: string[], answers: string[]) {
  const gain = (list) =>
    list.reduce((sum, file, rank) => sum + (answers.includes(file) ? 1 / Math.log2(rank + 2) : 0), 0);
  return gain(files) / gain(answers);
}
