// What the benchmarks of recall and code search share.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The objects in a file of JSON lines. */
export function jsonLines(folder: string, name: string) {
  return readFileSync(join(folder, `${name}.jsonl`), "utf8").trim().split("\n").map((line) => JSON.parse(line));
}

/** nDCG@10 on a data set's queries. `search` gives the ids of the documents for one, best first. */
export async function ndcg(bench, folder: string, machine, search) {
  const lines = [];
  for (const { id, text } of jsonLines(folder, "queries")) {
    for (const found of await search(text)) lines.push(`${id}\t${found}\n`);
  }
  const { scoreRanking } = await bench.scorer("ranking");
  return scoreRanking(join(folder, "qrels.tsv"), machine.write("../run.tsv", lines.join(""))).ndcg10;
}
