import assert from "node:assert/strict";
import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { processTree } from "../bench/bench.ts";
import { wordFile } from "../engines/document/read/office_files.ts";
import { isRunning, Machine, until } from "../harness.ts";
import { needingEmbeddingModel } from "../models.ts";
import { makePdf, text } from "../tools/pdf/fixtures.ts";
import { IS_FULL, ON_LINUX, seededRandom } from "./run.ts";

const [FILES, ROUNDS] = IS_FULL ? [240, 40] : [12, 4];
const options = { ignore: ON_LINUX.ignore || needingEmbeddingModel().ignore };
const WRITERS = {
  md: (sentence) => sentence,
  pdf: (sentence) => makePdf([text(sentence, 72, 200)]),
  docx: (sentence) => wordFile(`<w:p><w:r><w:t>${sentence}</w:t></w:r></w:p>`),
};

Deno.test("background indexing ends right, though files change and its processes are killed", options, async () => {
  await using machine = new Machine();
  delete machine.env.TOOLBOX_BUILT_IN_EMBEDDINGS;
  const random = seededRandom();
  /** Each version of a file has a code of its own. This has the file of each code that is still there. */
  const current = new Map<string, string>();
  const codes = [];
  const change = (n, { removes = false } = {}) => {
    const kind = Object.keys(WRITERS)[n % 3];
    const [path, code] = [machine.path(`notes/${n}.${kind}`), `zq${1000 + codes.length}`];
    for (const [old, file] of current) if (file === path) current.delete(old);
    if (removes) return rmSync(path, { force: true });
    current.set(code, machine.write(path, WRITERS[kind](`The parcel ${code} left the depot on time.`)));
    codes.push(code);
  };
  for (let n = 0; n < FILES; n++) change(n);

  const serve = () => machine.serve(["--notes", "notes"]);
  const sessions = [await serve(), await serve()];
  const seen = new Set<number>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const session of sessions) {
      const { isError, text } = await session.call("recall", { query: "parcel" });
      if (isError) assert.match(text, /SIGKILL/);
    }
    await sleep(random(400));
    for (let count = 0; count < 3; count++) change(random(FILES), { removes: random(4) === 0 });
    const at = random(2);
    const [host, ...sandboxes] = processTree(sessions[at].transport.pid);
    for (const pid of sandboxes) seen.add(pid);
    const victim = round % 2 ? host : sandboxes[random(sandboxes.length)];
    if (victim) await Promise.try(() => Deno.kill(victim, "SIGKILL")).catch(() => {});
    if (victim === host) sessions[at] = await serve();
  }

  const isDone = async (session) => (await session.data("recall_stats")).notice === undefined;
  await until(async () => await isDone(sessions[0]) && await isDone(sessions[1]), "the indexing", IS_FULL ? 600 : 240);
  assert.deepEqual((await sessions[0].data("recall_stats")).skipped, []);
  for (const [at, code] of codes.entries()) {
    const { results } = await sessions[at % 2].data("recall", { query: `"${code}"` });
    assert.deepEqual(results.map(({ path }) => path), current.has(code) ? [current.get(code)] : [], code);
  }
  assert.ok((await sessions[0].data("recall", { query: "punctual shipment" })).results.length > 0);

  for (const { transport } of sessions) for (const pid of processTree(transport.pid)) seen.add(pid);
  await Promise.all(sessions.map(({ client }) => client.close()));
  await until(async () => !(await Promise.all([...seen].map(isRunning))).includes(true), "every process to end");
  const databases = globSync(join(machine.home, ".cache/toolbox/toolsets/recall/**/*.{db,sqlite}"));
  assert.ok(databases.length > 0);
  for (const file of databases) {
    using database = new DatabaseSync(file);
    assert.equal(database.prepare("PRAGMA integrity_check").get().integrity_check, "ok");
  }
});
