import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { appendFileSync, mkdirSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { linesBackwards } from "../../../tools/system/logs/file.ts";
import { stampOf } from "../../../tools/system/logs/times.ts";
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
  await session.fails(
    "log_tail",
    { name: "plain", since: "1h" },
    "invalid_input",
    /do not start with a time that can be read/,
  );
  await session.fails("log_tail", { name: "app", since: "03/04/25" }, "invalid_input", /"since" is not a time/);
  assert.deepEqual(await tail("wide"), ["hello"]);
  await session.fails("log_tail", { name: "gone" }, "not_found", /gone\.log does not exist/);
  await session.fails("log_tail", { name: "ap" }, "unavailable", /Did you mean "app"/);
});

Deno.test("since finds fresh lines past old dates and in rotated files, and says how far the log reaches", async () => {
  await using machine = new Machine();
  const line = (minutes, text) => `${minutesAgo(minutes).toISOString()} ${text}\n`;
  const query =
    "SELECT *\nWHERE created > '2024-01-01 00:00:00'\n2023-05-05 10:00:00,a row\nseen at 2022-01-01 10:00:00\n";
  machine.write("app.log", line(5, "ERROR in") + query + line(4, "ok"));
  machine.write("app.log.1", line(30, "ERROR one"));
  machine.write("app.log.2.gz", gzipSync(line(90, "ERROR old") + "due 2099-01-01 00:00:00\n" + line(50, "ERROR two")));
  machine.write("app.log.10.gz", gzipSync(line(600, "ERROR first")));
  machine.write("app-worker.log", line(1, "ERROR of another log"));
  machine.write("web.log", "");
  machine.write("web.log-20250314", line(10, "later"));
  machine.write("web.log-20250313.gz", gzipSync(line(20, "earlier")).subarray(0, -4));
  machine.write("wide.log", Buffer.from(`\ufeff${line(90, "früh")}${line(1, "spät")}`, "utf16le"));
  machine.write(
    "western.log",
    Buffer.from(
      line(90, "Dienst läuft") + line(1, "Verbindung für Frau Müller schlägt fehl, Größe ungültig"),
      "latin1",
    ),
  );
  machine.write(
    "named.log",
    `worker one ${line(90, "old")}worker one ${line(2, "ERROR in row")}2023-05-05 10:00:00,x\n`,
  );
  machine.write("named.log.1.gz", gzipSync(line(999, "never unpacked")).subarray(0, -4));
  machine.write("shifted.log", line(300, "written just now, in another zone"));
  const names = ["app", "web", "wide", "western", "named", "shifted"];
  machine.config(`[system.logs]\n${names.map((name) => `${name} = "${machine.path(name)}.log"`).join("\n")}`);
  const session = await machine.serve();
  const tail = async (name, args) =>
    (await session.data("log_tail", { name, since: "1h", ...args })).lines.map((line) => line.replace(/^\S+Z /, ""));
  const text = async (name, since) => (await session.call("log_tail", { name, since })).text;

  assert.deepEqual(await tail("app"), ["ERROR two", "ERROR one", "ERROR in", ...query.trim().split("\n"), "ok"]);
  assert.deepEqual(await tail("app", { since: undefined, grep: "first" }), ["ERROR first"]);
  assert.deepEqual(await tail("web"), ["earlier", "later"]);
  assert.deepEqual(await tail("wide"), ["spät"]);
  assert.deepEqual(await tail("western", { grep: "größe" }), [
    "Verbindung für Frau Müller schlägt fehl, Größe ungültig",
  ]);
  assert.doesNotMatch(await text("app", "1h"), /^\[/);
  assert.match(await text("app", "2d"), /^\[The log does not reach back that far: it starts at .*10h ago/);
  assert.match(await text("web", "1h"), /20250313.gz is damaged/);
  assert.match(await text("named", "1h"), /^worker one \S+ ERROR in row\n2023.*,x$/);
  assert.match(await text("shifted", "1h"), /another zone\]\nNo line matches/);
  const { logs } = await session.data("log_tail");
  assert.deepEqual(logs.map(({ name, rotated_files }) => `${name} ${rotated_files}`), [
    "app 3",
    "web 2",
    "wide 0",
    "western 0",
    "named 1",
    "shifted 0",
  ]);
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
    fc.constantFrom("utf8", "utf16le", "utf16be"),
    async (lines, lineEnd, encoding) => {
      const bytes = Buffer.from(`\ufeff${lines.join(lineEnd)}`, encoding.replace("be", "le"));
      if (encoding === "utf16be") bytes.swap16();
      const read = (length, end = bytes.length) => {
        const start = Math.max(end - length, 0);
        return { start, head: bytes.subarray(0, 8_192), bytes: bytes.subarray(start, end) };
      };
      assert.deepEqual((await Array.fromAsync(linesBackwards(read))).flat().reverse(), lines);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

Deno.test("the usual spellings of a line's time are read", () => {
  const now = Date.parse("2025-03-20T00:00:00Z");
  const clock = { now, zone: { name: "UTC", offset: "+0000" }, isLocal: true };
  const timeOfLine = (line) => stampOf(line, clock)?.time;
  const utc = [
    "2025-03-14 10:30:00.123 CET [88] ERROR",
    "2025-03-14 01:30:00 PST boom",
    "Fri Mar 14 05:30:00 AM EDT 2025 backup started",
    "[14-Mar-2025 10:30:00 Europe/Berlin] PHP Warning",
    "2025-03-14 11:30:00 GMT+2 boom",
    `{"request":{"time":"2020-01-01T00:00:00Z"},"timestamp":"2025-03-14T09:30:00Z"}`,
    `{"t":{"$date":"2025-03-14T09:30:00.000+00:00"},"s":"I"}`,
    `level=error time="2025-03-14T09:30:00Z" msg=boom`,
    "2025-03-14T10:30:00.123+01:00 message about 2020-01-01 00:00:00",
    "2025-03-14 09:30:00.5 UTC [88] LOG: ready",
    "2025-03-14 07:30:00-02 LOG",
    `10.0.0.1 - - [14/Mar/2025:04:30:00 -0500] "GET / HTTP/1.1" 200`,
    `{"level":30,"msg":"born 1999-01-01 00:00:00","time":1741944600000}`,
    `{"ts":1741944600.25}`,
    "Fri Mar 14 09:30:00 UTC 2025 backup started",
    "Fri 14 Mar 2025 09:30:00 AM UTC backup started",
  ];
  for (const line of utc) assert.equal(timeOfLine(line), Date.parse("2025-03-14T09:30:00Z"), line);
  const local = [
    "Mar 14 09:30:00 cat kernel: a host is no zone",
    "Mar 14, 2025 9:30:00 AM org.example.Main run",
    "14.03.2025 09:30:00 Fehler",
    "2025-03-14\u00a09:30:00\u202fAM no-break spaces",
    "E0314 09:30:00.123456 1 main.go:9]",
    "2025/03/14 09:30:00 [error] 1#1",
    "2025-03-14 09:30:00,123 INFO root",
    "Mar 14 09:30:00 host sshd[1]: hello",
    "[Fri Mar 14 09:30:00.123456 2025] [core:error]",
    "1:M 14 Mar 2025 09:30:00.123 * Ready",
  ];
  for (const line of local) assert.equal(timeOfLine(line), +new Date(2025, 2, 14, 9, 30), line);
  assert.equal(timeOfLine("Fri Mar 14 09:30:00 PM UTC 2025"), Date.parse("2025-03-14T21:30:00Z"));
  assert.equal(timeOfLine("Tue Mar 14 12:30:00 AM CET 2023"), Date.parse("2023-03-13T23:30:00Z"));
  assert.equal(timeOfLine("2025-03-20 07:59:00 CST in China, since in Chicago it is yet to come"), now - 60_000);
  assert.equal(timeOfLine("WHERE created > '2024-01-01 00:00:00'"), undefined);
  assert.equal(timeOfLine("Dec  1 09:30:00 host cron"), +new Date(2024, 11, 1, 9, 30));
  assert.equal(timeOfLine("03/04/2025 09:30:00 which month is it?"), undefined);
});
