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

/** A function that grows a machine's project to a number of notes, each of six sentences from a data set. */
export function noteWriter(machine, folder: string) {
  const corpus = jsonLines(folder, "corpus");
  const sentences = corpus.flatMap(({ text }) => text.split(/(?<=\.) /));
  let [seed, written] = [1, 0];
  const pick = (items) => items[(seed = seed * 48_271 % 2_147_483_647) % items.length];
  return (count: number) => {
    for (; written < count; written++) {
      const text = Array.from({ length: 6 }, () => pick(sentences)).join("\n\n");
      const note = `---\ntags: [t${written % 50}]\n---\n# ${pick(corpus).title}\n\n${text} [[n${written >> 1}]]\n`;
      machine.write(`f${written % 200}/n${written}.md`, note);
    }
  };
}
