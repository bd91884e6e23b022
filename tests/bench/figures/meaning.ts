// Recall with the built-in model. The first run embeds for half an hour, and later runs reuse its vectors.
import { copyFileSync, existsSync, globSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { INSTALLED, Machine, until } from "../../harness.ts";
import { type Bench, medianMs, peakMegabytes, percentile, processTree } from "../bench.ts";
import { jsonLines, ndcg, noteWriter } from "../retrieval.ts";

const TARGETS = { scifact: 0.735, cranfield: 0.445 };
const PARTS = [0.75, 0.5, 0.25, 0.1];
const KEPT = join(INSTALLED, "bench-vectors");

export default async function (bench: Bench) {
  for (const name of Object.keys(TARGETS)) await ranking(bench, name);
  await speed(bench);
}

/** A machine that uses the built-in model on the notes in its project. */
function notesMachine() {
  const machine = new Machine();
  delete machine.env.TOOLBOX_BUILT_IN_EMBEDDINGS;
  machine.config(`recall.notes = ["${machine.project}"]`);
  const cached = (pattern) => globSync(join(machine.home, ".cache/toolbox/toolsets/recall", pattern))[0];
  return Object.assign(machine, { cached });
}

function withDatabase(file, work) {
  const database = new DatabaseSync(file);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

export async function ranking(bench: Bench, name: string) {
  const folder = bench.data(`retrieval/${name}`, `nDCG@10 on ${name}`);
  if (!folder) return;
  await using machine = notesMachine();
  for (const { id, title, text } of jsonLines(folder, "corpus")) machine.write(`${id}.md`, `# ${title}\n\n${text}\n`);
  const measure = async () => {
    const session = await machine.serve();
    const search = async (query) =>
      (await session.data("recall", { query })).results.map(({ path }) => basename(path, ".md"));
    return await ndcg(bench, folder, machine, search).finally(() => session.client.close());
  };
  await machine.json(["recall", "first"]);
  const vectors = machine.cached("vectors-*.db");
  // The end of the file's name is the model's id.
  const kept = join(KEPT, `${name}-${vectors.split("-").at(-1)}`);
  if (existsSync(kept)) {
    for (const journal of globSync(`${vectors}-*`)) rmSync(journal);
    copyFileSync(kept, vectors);
  }
  const { notice } = await machine.json(["recall-stats"]);
  if (notice) throw new Error(notice);
  mkdirSync(dirname(kept), { recursive: true });
  rmSync(kept, { force: true });
  withDatabase(vectors, (database) => database.prepare("VACUUM INTO ?").run(kept));
  bench.report(`nDCG@10 on ${name} with no config`, { value: await measure(), atLeast: TARGETS[name] });

  // Holding the worker's lock keeps the servers from embedding the rest again.
  using lock = Deno.openSync(`${machine.cached("index-*.db")}.embedding`, { write: true });
  lock.lockSync(true);
  const keepPart = (part) =>
    withDatabase(vectors, (database) => database.prepare("DELETE FROM vectors WHERE key % 100 >= ?").run(part * 100));
  const values = [];
  for (const part of [...PARTS, 0]) {
    keepPart(part);
    values.push(await measure());
  }
  const peer = { name: "keywords", value: values.at(-1) };
  PARTS.forEach((part, index) =>
    bench.report(`  with ${part * 100}% embedded`, { value: values[index], peer, atLeast: 1 })
  );
}

/** Embedding 100,000 notes would take hours, so each gets one of SciFact's vectors with noise added. */
export async function speed(bench: Bench) {
  const folder = bench.data("retrieval/scifact", "The speed of recall with meaning");
  if (!folder) return;
  await using machine = notesMachine();
  const [kept] = globSync(join(KEPT, "scifact-*.db"));
  const real = withDatabase(kept, (database) => database.prepare("SELECT vector FROM vectors").all());
  const noisy = (key) =>
    Int8Array.from(new Int8Array(real[key % real.length].vector), (value) => value * 0.9 + (Math.random() - 0.5) * 24);
  const grow = noteWriter(machine, folder);
  const queries = jsonLines(folder, "queries").slice(0, 65).map(({ text }) => text);
  for (const [count, atMost] of [[5_000, 100], [100_000, 300]]) {
    grow(count);
    await machine.json(["recall", "first"]);
    // It is stopped once it has recorded every note's passages.
    const embedder = machine.spawn(["recall-stats"]);
    const uncut = (index) => index.prepare("SELECT 1 FROM documents WHERE NOT is_cut").get();
    await until(() => sleep(1_000).then(() => !withDatabase(machine.cached("index-*.db"), uncut)), "passages", 3_600);
    embedder.kill();
    await embedder.output();
    const rows = withDatabase(machine.cached("index-*.db"), (index) => index.prepare("SELECT key FROM passages").all());
    withDatabase(machine.cached("vectors-*.db"), (database) => {
      const insert = database.prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?)");
      database.exec("BEGIN");
      for (const { key } of rows) insert.run(key, new Uint8Array(noisy(key).buffer));
      database.exec("COMMIT");
    });

    const session = await machine.serve();
    const [times, cpuTimes] = [[], []];
    for (const query of queries) {
      const before = cpuMs(session.transport.pid);
      times.push(
        await medianMs(1, async () => {
          const { notice } = await session.data("recall", { query });
          if (notice) throw new Error(notice);
        }),
      );
      cpuTimes.push(cpuMs(session.transport.pid) - before);
    }
    const figure = `Warm recall with meaning over ${count} notes`;
    bench.report(figure, { value: percentile(times.slice(5)), unit: "ms", atMost });
    bench.report("  CPU time", { value: percentile(cpuTimes.slice(5)), unit: "ms" });
    bench.report("  95th percentile", { value: percentile(times.slice(5), 0.95), unit: "ms" });
    bench.report("  the first call", { value: times[0], unit: "ms" });
    bench.report("  peak memory", { value: peakMegabytes(session.transport.pid), unit: "MB" });
    await session.client.close();
  }
}

/** The CPU time that a server and its sandboxes have used. Linux counts it in hundredths of a second. */
function cpuMs(pid: number) {
  return processTree(pid).reduce((sum, member) => {
    const [user, system] = readFileSync(`/proc/${member}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
    return sum + 10 * (Number(user) + Number(system));
  }, 0);
}
