import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { megabytes, percentile, processTree } from "../bench/bench.ts";
import { wordFile } from "../engines/document/read/office_files.ts";
import { isRunning, Machine, until } from "../harness.ts";
import { NEEDS_POSTGRES, startPostgres } from "../servers/postgres.ts";
import { NEEDS_REDIS, startRedis } from "../servers/redis.ts";
import { numberedPdf } from "../tools/pdf/fixtures.ts";
import { IS_FULL, leftoversOn, ON_LINUX, seededRandom } from "./run.ts";

const CALLS = IS_FULL ? 10_000 : 400;
const AT_ONCE = 20;
const options = { ...NEEDS_REDIS, ignore: ON_LINUX.ignore || NEEDS_POSTGRES.ignore || NEEDS_REDIS.ignore };

/** Each kind of call, with what its answer must hold. */
const KINDS = [
  () => ["word_count", { path: "notes/plan.md" }, /^5 words/],
  (n) => ["extract_pdf", { path: "book.pdf", pages: `${n % 20 + 1}` }, new RegExp(`page ${n % 20 + 1} of the sample`)],
  (n) => ["split_pdf", { path: "book.pdf", pages: "1-3", output: `out/${n}.pdf` }, new RegExp(`/${n}.pdf`)],
  () => ["recall", { query: "launch" }, /Thursday/],
  (n) => ["task_add", { title: `Task ${n}` }, new RegExp(`Task ${n}\\b`)],
  (n) => ["pg_query", { sql: "select $1::int + 1", params: [n] }, new RegExp(`^${n + 1}$`, "m")],
  () => ["read_document", { path: "terms.docx" }, /^Pay in May$/],
  () => ["code_references", { symbol: "upload" }, /main: .*upload\(\)/],
  () => ["queue_list", {}, /No BullMQ queues/],
];

Deno.test(`${CALLS} mixed calls, with kills, cancels and restarts, are each answered once`, options, async () => {
  await using postgres = await startPostgres();
  await using redis = await startRedis();
  await using machine = new Machine();
  machine.write("notes/plan.md", "The launch is on Thursday\n");
  machine.write("book.pdf", numberedPdf(20));
  machine.write("terms.docx", wordFile("<w:p><w:r><w:t>Pay in May</w:t></w:r></w:p>"));
  machine.write("main.ts", "function upload() {}\nfunction main() { upload(); }");
  Deno.mkdirSync(machine.path("out"));
  const env = { DATABASE_URL: postgres.url(), REDIS_URL: redis.url() };
  const session = await machine.serve(["--notes", "notes", "--toolsets", "+postgres,queues"], env);
  const { transport, transport: { pid, onmessage } } = session;
  const answered: number[] = [];
  transport.onmessage = (
    message,
    ...rest
  ) => ("id" in message && answered.push(message.id), onmessage(message, ...rest));

  const random = seededRandom();
  const [tally, samples, children, stored] = [{ ok: 0, cancelled: 0, killed: 0, down: 0 }, [], new Set(), []];
  let [next, restarting] = [0, Promise.resolve()];
  const makeTrouble = (n) => {
    const live = processTree(pid).slice(1);
    for (const child of live) children.add(child);
    samples.push({ memory: megabytes(pid), files: readdirSync(`/proc/${pid}/fd`).length, sandboxes: live.length });
    if (live.length) Promise.try(() => Deno.kill(live[random(live.length)], "SIGKILL")).catch(() => {});
    if (n % (CALLS / 4) === 0) restarting = restarting.then(() => (n % (CALLS / 2) ? postgres : redis).restart());
  };
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    while (next < CALLS) {
      const n = ++next;
      if (n % 50 === 0) makeTrouble(n);
      const [name, args, expected] = KINDS[random(KINDS.length)](n);
      const signal = random(20) === 0 ? AbortSignal.timeout(random(30)) : undefined;
      const result = await session.call(name, args, { signal }).catch((error) => assert.ok(signal?.aborted, error));
      if (!result) tally.cancelled++;
      else if (/stopped: its process ended with SIGKILL/.test(result.text)) tally.killed++;
      else if (result.data.error?.code === "unavailable" && /(Postgres|Redis) at/.test(result.text)) tally.down++;
      else {
        assert.match(result.text, expected);
        if (name === "task_add") stored.push(result.data.id);
        tally.ok++;
      }
    }
  }));
  await restarting;
  console.log(tally);
  assert.ok(tally.ok > CALLS * 0.7 && tally.cancelled > 0);
  assert.equal(new Set(answered).size, answered.length);
  assert.ok(answered.length >= CALLS - tally.cancelled);

  const { tasks } = await machine.json(["context", "export"]);
  assert.deepEqual(stored.filter((id) => !tasks.some((task) => task.id === id)), []);
  for (const name of readdirSync(machine.path("out"))) {
    if (!name.startsWith(".")) assert.match(readFileSync(machine.path(`out/${name}`), "latin1"), /%%EOF\s*$/);
  }
  // A sandbox holds a few descriptors of the host's, and their number varies.
  for (const { files, sandboxes } of samples) assert.ok(files <= 60 + sandboxes * 8, `${files} open files`);
  const [middle, last] = [2, 3].map((quarter) =>
    percentile(
      samples.slice(samples.length * quarter / 4, samples.length * (quarter + 1) / 4).map(({ memory }) => memory),
    )
  );
  console.log(`Host memory: ${Math.round(middle)} MB in the third quarter, ${Math.round(last)} MB in the last`);
  assert.ok(last <= middle * 1.1 + 20);

  await session.client.close();
  await until(async () => !(await Promise.all([...children].map(isRunning))).includes(true), "every sandbox to end");
  assert.deepEqual(leftoversOn(machine), []);
});

Deno.test(
  "a host that is killed as it writes leaves the old file or the new, and the next write tidies up",
  ON_LINUX,
  async () => {
    await using machine = new Machine();
    const old = numberedPdf(1);
    machine.write("book.pdf", numberedPdf(300));
    const args = { path: "book.pdf", output: "copy.pdf", overwrite: true };
    const random = seededRandom();
    for (let round = 0; round < (IS_FULL ? 20 : 2); round++) {
      const copy = machine.write("copy.pdf", old);
      const session = await machine.serve();
      using watcher = Deno.watchFs(machine.project);
      const call = session.call("linearize_pdf", args).catch(() => {});
      for await (const { paths } of watcher) if (paths.some((path) => path.endsWith(".part"))) break;
      if (round) await sleep(random(4));
      Deno.kill(session.transport.pid, "SIGKILL");
      await call;
      assert.ok([1, 300].includes((await machine.json(["pdf-status", copy])).page_count));
    }
    await machine.json(["linearize-pdf", "--input", JSON.stringify(args)]);
    assert.deepEqual([leftoversOn(machine), existsSync(machine.path("book.pdf"))], [[], true]);
  },
);
