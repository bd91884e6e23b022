import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as fc from "fast-check";
import { fingerprintOf } from "../../../tools/context/patterns/errors.ts";
import { Machine } from "../../harness.ts";

/** Each mistake as it was learned, and an error as it was pasted later. Model-labelled. */
const CASES = [
  [
    "Read user.profile before it had loaded: Cannot read properties of undefined",
    `TypeError: Cannot read properties of undefined (reading 'profile')
    at renderUser (/srv/app/node_modules/express/lib/router/layer.js:95:5)
    at Pool.connect (/srv/app/src/postgres/migration/pool.ts:13:9)`,
  ],
  ["ECONNREFUSED on 5432 since postgres was not started", "\x1b[31mError: connect ECONNREFUSED 127.0.0.1:5432\x1b[0m"],
  [
    "ModuleNotFoundError when the venv is not active",
    `Traceback (most recent call last):\r\n  File "/srv/express/pool.py", line 3, in <module>\r\n    import yaml\r\nModuleNotFoundError: No module named 'yaml'`,
  ],
  ["Null pointer in the invoice job", "java.lang.NullPointerException\n\tat com.shop.Job.run(Job.java:10)"],
  ["Ran an express router migration against the pool in src", "migrations"],
  ["C++ linker: undefined reference to vtable", "main.cpp:(.text+0x1f): undefined reference to `vtable for Shape'"],
  ["接続がタイムアウトしました", "エラー: タイムアウト"],
];

Deno.test("patterns", async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const learn = (mistake, more = {}) => session.data("learn_pattern", { mistake, correction: "Mend it", ...more });
  const found = async (filter) => (await session.data("find_patterns", filter)).patterns.map(({ mistake }) => mistake);
  for (const [mistake] of CASES) await learn(mistake);

  await test.step("a pasted error or stack trace finds its pattern first", async () => {
    for (const [mistake, query] of CASES) assert.equal((await found({ query }))[0], mistake);
    const noise = Array.from({ length: 3_000 }, (_, line) => `compiled chunk${line}`).join("\n");
    assert.equal((await found({ query: `${noise}\n${CASES[1][1]}` }))[0], CASES[1][0]);
    assert.deepEqual(await found({ query: "Error: the kettle is empty\n    at /srv/postgres/pool.ts:1:1" }), []);
    for (const query of [`"`, "AND", "a NEAR/2 b*", "(", "title:x", "\0"]) await found({ query });
  });

  await test.step("words that any error has are no match, unless the query has no others", async () => {
    await learn("ffmpeg: moov atom not found");
    await learn("Could not open the socket: it does not exist");
    for (const query of ["relation orders not found", "column age does not exist", "couldn't find the kettle"]) {
      assert.deepEqual(await found({ query }), [], query);
    }
    for (const query of ["atom not found", "not found"]) {
      assert.equal((await found({ query }))[0], "ffmpeg: moov atom not found");
    }
  });

  await test.step("the same mistake again is counted, and its earlier correction is kept", async () => {
    const first = await learn("2025-03-14T09:30:00Z Lock not released at queue.ts:10:4", {
      severity: "high",
      package: "api",
    });
    const again = await learn("2025-04-01T11:00:12Z  lock not released at queue.ts:52:9.", {
      correction: "Use finally",
    });
    assert.partialDeepStrictEqual(again, {
      id: first.id,
      times_seen: 2,
      severity: "high",
      package: "api",
      correction: "Use finally",
      earlier_corrections: ["Mend it"],
    });
    assert.equal((await found({ query: "lock released" })).length, 1);
    assert.notEqual((await learn("The API answers 404")).id, (await learn("The API answers 500")).id);
  });

  await test.step("severity keeps the graver ones, and package its own and the whole project's", async () => {
    await learn("Forgot the lock file", { package: "web", severity: "critical" });
    assert.equal((await found({}))[0], "Forgot the lock file");
    assert.equal((await found({ severity: "high" })).length, 2);
    assert.deepEqual(await found({ query: "lock", package: "web" }), ["Forgot the lock file"]);
    assert.deepEqual(await found({ query: "lock", severity: "critical" }), ["Forgot the lock file"]);
    assert.deepEqual(await found({ query: "venv", package: "web" }), [CASES[2][0]]);
    assert.equal((await learn("Forgot the lock file", { package: "api" })).package, null);
  });

  await test.step("auto_fix is shown and never run, and a forgotten pattern is gone for good", async () => {
    const auto_fix = `touch ${machine.path("ran")}`;
    const { id } = await learn("Stale snapshot", { auto_fix });
    assert.ok((await session.call("find_patterns", { query: "snapshots" })).text.includes(auto_fix));
    assert.ok(!existsSync(machine.path("ran")));
    await session.data("forget_pattern", { id });
    assert.deepEqual(await found({ query: "snapshots" }), []);
    await session.fails("forget_pattern", { id }, "not_found");
    assert.partialDeepStrictEqual(await learn("Stale snapshot"), { id: id + 1, times_seen: 1 });
  });
});

Deno.test("of common words, all beat some, and some still do when a filter leaves few records", async () => {
  await using machine = new Machine();
  const name = (number) => String(number).replace(/\d/g, (digit) => "bcdfghjklm"[digit]);
  const many = (mistake, severity) =>
    Array.from({ length: 320 }, (_, at) => ({ mistake: `${mistake} ${name(at)}`, correction: "Mend it", severity }));
  const patterns = [...many("slow query", "low"), ...many("slow build", "high")];
  await machine.json(["context", "import", machine.write("memory.json", JSON.stringify({ patterns }))]);
  const first = async (...flags) => (await machine.json(["find-patterns", "slow query", ...flags])).patterns[0].mistake;
  assert.match(await first(), /^slow query/);
  assert.match(await first("--severity", "high"), /^slow build/);
});

Deno.test("a mistake's fingerprint ignores letter case and spacing, and no word", async () => {
  const words = fc.array(fc.stringMatching(/^[a-k]{1,8}$/), { minLength: 1 });
  await fc.assert(
    fc.property(words, (all) => {
      assert.equal(fingerprintOf(all.join(" ")), fingerprintOf(` ${all.join("\r\n\t").toUpperCase()}.`));
      assert.notEqual(fingerprintOf(all.join(" ")), fingerprintOf(all.slice(1).join(" ")));
    }),
    { seed: 1 },
  );
});
