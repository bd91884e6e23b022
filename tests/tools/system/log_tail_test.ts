import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { appendFileSync, mkdirSync, truncateSync } from "node:fs";
import * as fc from "fast-check";
import { linesBackwards } from "../../../tools/system/log_file.ts";
import { timeOfLine } from "../../../tools/system/log_times.ts";
import { Machine, needing, runProgram } from "../../harness.ts";

const JOURNAL_WRITER = "/lib/systemd/systemd-journal-remote";
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);

Deno.test("log_tail reads a file from its end", async () => {
  await using machine = new Machine();
  const lines = [
    `${minutesAgo(300).toISOString()} ERROR old`,
    "    at old.js:1",
    `${minutesAgo(30).toISOString()} \x1b[31mERROR\x1b[0m in C++ at items[0]`,
    "    at new.js:2",
    `${minutesAgo(1).toISOString()} café is open`,
  ];
  machine.write("app.log", `\ufeff${lines.join("\r\n")}\r\n`);
  machine.write("plain.log", Array.from({ length: 3_000 }, (_, index) => `line number ${index}\n`).join(""));
  truncateSync(machine.write("huge.log", ""), 50 * 1024 ** 3);
  appendFileSync(machine.path("huge.log"), "\nlast but one\nlast");
  machine.write("wide.log", Buffer.from("\ufeffhello\n", "utf16le"));
  const names = ["app", "plain", "huge", "wide", "gone"];
  const config = machine.write(
    "toolbox.toml",
    `[system.logs]\n${names.map((name) => `${name} = "${name}.log"`).join("\n")}`,
  );
  const session = await machine.serve(["--config", config, "--no-default-roots"]);
  const tail = async (name, args = {}) => (await session.data("log_tail", { name, ...args })).lines;

  const shown = lines.map((line) => line.replace("\x1b[31mERROR\x1b[0m", "ERROR"));
  assert.deepEqual(await tail("app"), shown);
  assert.deepEqual(await tail("app", { since: "1h" }), shown.slice(2));
  assert.deepEqual(await tail("app", { grep: "error|CAFÉ", lines: 2 }), [shown[2], shown[4]]);
  for (const grep of ["c++", "items[0]"]) assert.deepEqual(await tail("app", { grep }), [shown[2]]);
  assert.deepEqual(await tail("app", { grep: "error in" }), [shown[2]]);
  assert.deepEqual(await tail("app", { grep: "error in", around: 1 }), shown.slice(1, 4));
  const numbers = (await tail("plain", { grep: "number (7|9|20)$", around: 1 })).map((line) => line.split(" ").at(-1));
  assert.equal(numbers.join(" "), "6 7 8 9 10 -- 19 20 21");
  assert.deepEqual(await tail("huge", { lines: 2 }), ["last but one", "last"]);

  const { text } = await session.call("log_tail", { name: "plain", lines: 3_000 });
  assert.ok(text.length <= 20_000);
  assert.match(text, /^\[Earlier lines do not fit.*line number 2999$/s);
  await session.fails("log_tail", { name: "plain", since: "1h" }, "invalid_input", /no time that can be read/);
  await session.fails("log_tail", { name: "app", since: "03/04/25" }, "invalid_input", /"since" is not a time/);
  await session.fails("log_tail", { name: "wide" }, "invalid_input", /UTF-16/);
  await session.fails("log_tail", { name: "gone" }, "not_found", /gone\.log does not exist/);
  await session.fails("log_tail", { name: "ap" }, "unavailable", /Did you mean "app"/);
});

Deno.test("log_tail reads a real journal", needing(JOURNAL_WRITER, "journalctl"), async () => {
  await using machine = new Machine();
  const entries = [[120, "web", 6, "started"], [60, "db", 6, "ready"], [30, "web", 3, "out of disk"], [
    1,
    "web",
    6,
    "naïve",
  ]];
  const exported = entries.map(([minutes, unit, priority, message], index) =>
    `__REALTIME_TIMESTAMP=${+minutesAgo(minutes) * 1000}\n__MONOTONIC_TIMESTAMP=${index + 1}\n_BOOT_ID=${
      "a".repeat(32)
    }\n` +
    `_SYSTEMD_UNIT=${unit}.service\nPRIORITY=${priority}\nMESSAGE=${message}\n\n`
  );
  mkdirSync(machine.path("journal"));
  const output = `--output=${machine.path("journal/test.journal")}`;
  const written = await runProgram(JOURNAL_WRITER, [output, machine.write("entries", exported.join(""))]);
  assert.equal(written.code, 0, written.stderr);
  machine.install("journalctl");
  machine.config(`[system]\njournal = "${machine.path("journal")}"`);
  const session = await machine.serve();
  const tail = async (args) => (await session.data("log_tail", args)).lines.map((line) => line.replace(/^\S+Z /, ""));

  assert.deepEqual(await tail({ name: "web" }), ["started", "[error] out of disk", "naïve"]);
  assert.deepEqual(await tail({ name: "web.service", lines: 1 }), ["naïve"]);
  assert.deepEqual(await tail({ name: "web", since: "45m", grep: "START|disk" }), ["[error] out of disk"]);
  assert.deepEqual(await tail({ name: "db", since: "5m" }), []);
  await session.fails("log_tail", { name: "mail" }, "not_found", /no entries/);
});

Deno.test("reading backwards gives a file's lines, wherever the chunks end", async () => {
  const line = fc.tuple(fc.string({ unit: "grapheme", minLength: 1, maxLength: 4 }), fc.integer({ min: 1, max: 2_000 }))
    .map(([text, times]) => `<${text.repeat(times)}>`);
  const property = fc.asyncProperty(
    fc.array(line, { size: "medium" }),
    fc.constantFrom("\n", "\r\n", "\r"),
    async (lines, end) => {
      const bytes = new TextEncoder().encode(lines.join(end));
      const files = {
        stat: () => ({ bytes: bytes.length }),
        read: (_path, { start = 0, length }) => bytes.slice(start, start + length),
        progress() {},
      };
      assert.deepEqual((await Array.fromAsync(linesBackwards("log", files))).flat().reverse(), lines);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

Deno.test("the usual spellings of a line's time are read", () => {
  const now = Date.parse("2025-03-20T00:00:00Z");
  const utc = [
    "2025-03-14T10:30:00.123+01:00 message about 2020-01-01 00:00:00",
    "2025-03-14 09:30:00.5 UTC [88] LOG: ready",
    "2025-03-14 07:30:00-02 LOG",
    `10.0.0.1 - - [14/Mar/2025:04:30:00 -0500] "GET / HTTP/1.1" 200`,
    `{"level":30,"msg":"born 1999-01-01 00:00:00","time":1741944600000}`,
    `{"ts":1741944600.25}`,
    "Fri Mar 14 09:30:00 UTC 2025 backup started",
    "Fri 14 Mar 2025 09:30:00 AM UTC backup started",
  ];
  for (const line of utc) assert.equal(timeOfLine(line, now), Date.parse("2025-03-14T09:30:00Z"), line);
  const local = [
    "2025/03/14 09:30:00 [error] 1#1",
    "2025-03-14 09:30:00,123 INFO root",
    "Mar 14 09:30:00 host sshd[1]: hello",
    "[Fri Mar 14 09:30:00.123456 2025] [core:error]",
    "1:M 14 Mar 2025 09:30:00.123 * Ready",
  ];
  for (const line of local) assert.equal(timeOfLine(line, now), +new Date(2025, 2, 14, 9, 30), line);
  assert.equal(timeOfLine("Fri Mar 14 09:30:00 PM UTC 2025", now), Date.parse("2025-03-14T21:30:00Z"));
  assert.equal(timeOfLine("Tue Mar 14 12:30:00 AM CET 2023", now), +new Date(2023, 2, 14, 0, 30));
  assert.equal(timeOfLine("Dec  1 09:30:00 host cron", now), +new Date(2024, 11, 1, 9, 30));
  assert.equal(timeOfLine("03/04/2025 09:30:00 which month is it?", now), undefined);
});
