import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { DatabaseSync } from "node:sqlite";
import { Machine, runProgram } from "../../harness.ts";
import { startOllama } from "../../servers/ollama.ts";
import { type Bench, medianMs, peakMegabytes, percentile } from "../bench.ts";
import { jsonLines, ndcg, noteWriter } from "../retrieval.ts";

/** The model to embed with, and an Ollama that has it. With no address, the tests' own Ollama is started. */
const MODEL = Deno.env.get("TOOLBOX_BENCH_MODEL");
const OLLAMA = Deno.env.get("TOOLBOX_BENCH_OLLAMA");
const NODE = `node-${process.platform}-${process.arch}`;
const TARGETS = { scifact: { keywords: 0.692, meaning: 0.72 }, cranfield: { keywords: 0.391, meaning: 0.42 } };

export default async function (bench: Bench) {
  for (const name of Object.keys(TARGETS)) await ranking(bench, name);
  await longQuestions(bench);
  await relations(bench);
  await speed(bench);
}

export async function ranking(bench: Bench, name: string) {
  const folder = bench.data(`retrieval/${name}`, `nDCG@10 on ${name}`);
  if (!folder) return;
  await using machine = new Machine();
  for (const { id, title, text } of jsonLines(folder, "corpus")) machine.write(`${id}.md`, `# ${title}\n\n${text}\n`);
  const measure = async (kind: string, env = {}) => {
    const session = await machine.serve(["--notes", machine.project], env);
    const value = await ndcg(
      bench,
      folder,
      machine,
      async (query) => (await session.data("recall", { query })).results.map(({ path }) => basename(path, ".md")),
    );
    bench.report(`nDCG@10 on ${name} by ${kind}`, { value, atLeast: TARGETS[name][kind] });
  };
  await measure("keywords");
  if (!MODEL) return bench.skip(`nDCG@10 on ${name} by meaning`, "it needs TOOLBOX_BENCH_MODEL");
  await using own = OLLAMA ? undefined : await startOllama();
  machine.config(`[embeddings]\nmodel = "${MODEL}"`);
  const env = { OLLAMA_URL: OLLAMA ?? own!.url };
  const { notice } = await machine.json(["--notes", machine.project, "recall-stats"], { env });
  if (notice) throw new Error(notice);
  await measure("meaning", env);
}

async function relations(bench: Bench) {
  for (const name of ["govuk-aws", "log4brains"]) {
    const folder = bench.data(`decisions/${name}`, `Relations in ${name}`);
    if (!folder) continue;
    await using machine = new Machine();
    const keys = (all) => new Set(all.map((one) => `${basename(one.new)} ${one.relation} ${basename(one.old)}`));
    const expected = keys(JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")));
    const found = keys((await machine.json(["--notes", folder, "find-supersedes"])).relations);
    const value = found.symmetricDifference(expected).size;
    bench.report(`Relations missed or invented in ${name}, of ${expected.size}`, { value, atMost: 0 });
  }
}

/** Notes made from SciFact's abstracts, searched with its claims. */
export async function speed(bench: Bench) {
  const folder = bench.data("retrieval/scifact", "The speed of recall");
  if (!folder) return;
  await using machine = new Machine();
  const queries = jsonLines(folder, "queries").map(({ text }) => text);
  const grow = noteWriter(machine, folder);
  const warm = async (written: number, atMost: number, mostMegabytes?: number) => {
    const session = await machine.serve(["--notes", machine.project]);
    while ((await session.data("recall_stats")).notice);
    const times = [];
    for (const query of queries.slice(0, 65)) times.push(await medianMs(1, () => session.data("recall", { query })));
    const figure = `Warm recall over ${written} notes`;
    bench.report(figure, { value: percentile(times.slice(5)), unit: "ms", atMost });
    bench.report(`${figure}, 95th percentile`, { value: percentile(times.slice(5), 0.95), unit: "ms" });
    const value = peakMegabytes(session.transport.pid);
    bench.report(`Peak memory of server and sandbox, indexing ${written} notes and searching`, {
      value,
      unit: "MB",
      atMost: mostMegabytes,
    });
    await session.client.close();
  };
  // The first start unpacks the runtime, which is no part of these figures.
  await machine.run(["--version"]);
  grow(5_000);
  await warm(5_000, 50);
  grow(15_000);
  await indexing(bench, machine.project);
  grow(100_000);
  await warm(100_000, 300, 500);
}

async function indexing(bench: Bench, notes: string) {
  await using machine = new Machine();
  await machine.run(["--version"]);
  const value = await medianMs(1, () => machine.json(["--notes", notes, "recall-stats"])) / 1_000;
  bench.report("Indexing 15000 notes", { value, unit: "s", ...await besideQmd(bench, notes, machine.home) });
}

async function besideQmd(bench: Bench, notes: string, home: string) {
  const path = Deno.env.get("PATH")!;
  // Its native modules are built for whichever Node installs them.
  const PATH = `${join(await bench.npmPeer(`${NODE}@22`), NODE, "bin")}:${path}`;
  Deno.env.set("PATH", PATH);
  const modules = await bench.npmPeer("@tobilu/qmd").catch(() => "").finally(() => Deno.env.set("PATH", path));
  const qmd = join(modules, ".bin/qmd");
  if (!existsSync(qmd)) return bench.skip("qmd", "it could not be installed");
  const options = { clearEnv: true, env: { PATH, HOME: home } };
  const start = performance.now();
  const { code, stdout, stderr } = await runProgram(qmd, ["collection", "add", notes, "--name", "notes"], options);
  if (code !== 0 || !stdout.includes("15000")) return bench.skip("qmd", `it failed: ${stderr.slice(0, 300)}`);
  return { peer: { name: "qmd", value: (performance.now() - start) / 1_000 }, atMost: 0.333 };
}

/** A long question is the start of one abstract that answers a query, and the others that answer it are to be found. */
export async function longQuestions(bench: Bench) {
  const folder = bench.data("retrieval/cranfield", "nDCG@10 of long questions");
  if (!folder) return;
  await using machine = new Machine();
  using plain = new DatabaseSync(":memory:");
  plain.exec("CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, title, text, tokenize = 'porter unicode61')");
  const texts = new Map();
  for (const { id, title, text } of jsonLines(folder, "corpus")) {
    machine.write(`${id}.md`, `# ${title}\n\n${text}\n`);
    plain.prepare("INSERT INTO notes VALUES (?, ?, ?)").run(String(id), title, text);
    texts.set(String(id), text.match(/[a-z\d]+/gi) ?? []);
  }
  const judged = readFileSync(join(folder, "qrels.tsv"), "utf8").trim().split("\n").map((line) => line.split("\t"))
    .filter(([, , grade]) => Number(grade) > 0);
  const questions = [...Map.groupBy(judged, ([query]) => query)].flatMap(([id, rows]) => {
    const source = rows.find(([, note]) => texts.get(note)?.length >= 60)?.[1];
    if (!source || rows.length < 3) return [];
    return { id, source, words: texts.get(source).slice(0, 90), rows: rows.filter(([, note]) => note !== source) };
  });
  const qrels = machine.write(
    "../qrels.tsv",
    questions.flatMap(({ rows }) => rows.map((row) => `${row.join("\t")}\n`)).join(""),
  );
  const { scoreRanking } = await bench.scorer("ranking");
  const score = async (search) => {
    const lines = [];
    for (const { id, source, words } of questions) {
      for (const note of await search(words)) if (note !== source) lines.push(`${id}\t${note}\n`);
    }
    return scoreRanking(qrels, machine.write("../run.tsv", lines.join(""))).ndcg10;
  };
  const session = await machine.serve(["--notes", machine.project]);
  const value = await score(async (words) =>
    (await session.data("recall", { query: words.join(" "), limit: 11 })).results.map(({ path }) =>
      basename(path, ".md")
    )
  );
  const atLeast = await score((words) =>
    plain.prepare("SELECT id FROM notes(?) ORDER BY rank LIMIT 11").all(words.map((word) => `"${word}"`).join(" OR "))
      .map(({ id }) => id)
  );
  bench.report("nDCG@10 of long questions on cranfield, at least plain FTS5's", { value, atLeast });
}
