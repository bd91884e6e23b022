import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { Machine } from "../../harness.ts";
import { type Bench, costOf } from "../bench.ts";
import { jsonLines } from "../retrieval.ts";

/** The ranking was tuned on this many questions of `reports`, the first ones. */
const TUNED_QUESTIONS = 17;
const SIZE_QUESTIONS = 20;
const VAULT_QUESTIONS = [
  "which books did I read and how did I rate them",
  "notes on a trip to a city in Japan",
  "what does the author think about technology and people",
  "a movie or a show with its director, genre and rating",
  "meetings with people about a project",
];
/** The mean length of the same answers when each result had its whole path and title, and a longer snippet. */
const UNSHORTENED = { vault: 1458, scifact: 4419 };

export default async function (bench: Bench) {
  await resultSize(bench);
  await reports(bench);
}

export async function reports(bench: Bench) {
  const folder = bench.data("reports", "Recall on filings");
  if (!folder) return;
  await using machine = new Machine();
  cpSync(join(folder, "files"), machine.project, { recursive: true });
  await machine.run(["--version"]);
  const session = await machine.serve(["--notes", machine.project]);
  const indexing = await costOf(session, async () => {
    while ((await session.data("recall_stats")).unread > 0) await new Promise((resume) => setTimeout(resume, 500));
  });
  const peer = { name: "extract_pdf", value: await extractionSeconds(join(folder, "files")) };
  bench.report("Indexing the filings by keywords", { value: indexing.seconds, unit: "s", peer, atMost: 1.3 });
  bench.report("  peak memory", { value: indexing.peak, unit: "MB", atMost: 600 });

  const { scoreRanking } = await bench.scorer("ranking");
  const questions = jsonLines(folder, "queries");
  const answers = Deno.readTextFileSync(join(folder, "qrels.tsv")).trim().split("\n");
  const parts = { tuned: questions.slice(0, TUNED_QUESTIONS), other: questions.slice(TUNED_QUESTIONS) };
  for (const [name, some] of Object.entries(parts)) {
    const [run, expected]: string[][] = [[], []];
    let rightFirst = 0;
    for (const { id, text } of some) {
      const { results } = await session.data("recall", { query: text });
      const pages = results.map(({ path, page }) => `${id}\t${basename(path, ".pdf")}#${page}`);
      run.push(...pages);
      expected.push(...answers.filter((line) => line.startsWith(`${id}\t`)));
      if (pages.length && answers.some((line) => line.startsWith(pages[0].replace(/\d+$/, "")))) rightFirst++;
    }
    const [qrels, found] = [expected, run].map((lines, n) => machine.write(`../${n}.tsv`, `${lines.join("\n")}\n`));
    const which = `${some.length} ${name} questions`;
    bench.report(`nDCG@10 of pages, ${which}`, { value: scoreRanking(qrels, found).ndcg10, atLeast: 0.35 });
    bench.report(`Right filing first, ${which}`, { value: 100 * rightFirst / some.length, unit: "%", atLeast: 90 });
  }
}

async function extractionSeconds(folder: string) {
  await using machine = new Machine();
  cpSync(folder, machine.project, { recursive: true });
  await machine.run(["--version"]);
  const start = performance.now();
  for (const name of readdirSync(folder)) await machine.json(["extract-pdf", name]);
  return (performance.now() - start) / 1000;
}

export async function resultSize(bench: Bench) {
  const measure = async (name: string, questions: string[], fill: (machine: Machine) => void) => {
    await using machine = new Machine();
    fill(machine);
    const session = await machine.serve(["--notes", machine.project]);
    await session.data("recall_stats");
    let total = 0;
    for (const query of questions) total += (await session.call("recall", { query })).text.length;
    const peer = { name: "with whole paths", value: UNSHORTENED[name] };
    bench.report(`Characters in ten results, ${name}`, { value: total / questions.length, peer, atMost: 0.75 });
  };
  const vault = bench.data("vault", "Characters in ten results from a vault");
  if (vault) await measure("vault", VAULT_QUESTIONS, ({ project }) => cpSync(vault, project, { recursive: true }));
  const scifact = bench.data("retrieval/scifact", "Characters in ten results from SciFact");
  if (!scifact) return;
  const claims = jsonLines(scifact, "queries").slice(0, SIZE_QUESTIONS).map(({ text }) => text);
  await measure("scifact", claims, (machine) => {
    for (const { id, title, text } of jsonLines(scifact, "corpus")) {
      machine.write(`${id}.md`, `# ${title}\n\n${text}\n`);
    }
  });
}
