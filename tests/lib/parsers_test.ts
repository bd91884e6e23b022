import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import * as fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { ToolError } from "#base/errors.ts";
import { durationSeconds, parseTime } from "#base/parse_time.ts";
import { absolutePath } from "#base/paths.ts";
import { Masker } from "#base/secrets/masker.ts";
import { formatPages, parsePages } from "#sdk/pages.ts";
import { fit } from "#host/calls/bound.ts";
import { admit } from "#host/files/policy.ts";
import { withEntry } from "#faces/install/edit.ts";
import { Machine } from "../harness.ts";

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 20, numRuns: 300 });

/** The result, or undefined for a refusal. Any other failure is thrown on. */
function unlessRefused(attempt) {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
  }
}

Deno.test("no path that is admitted lets a file be written outside the root", async () => {
  await using machine = new Machine();
  const root = machine.project;
  for (const folder of [`${root}/a/a`, `${root}-a/a`]) mkdirSync(folder, { recursive: true });
  symlinkSync(`${root}-a`, join(root, "out"));
  symlinkSync("..", join(root, "a/up"));
  symlinkSync(root, join(`${root}-a`, "in"));
  let admitted = 0;
  holds(fc.array(fc.constantFrom("a", "..", ".", "", "out", "up", "in", "project", "project-a")), (parts) => {
    const path = absolutePath([".", ...parts].join("/"), root);
    if (!unlessRefused(() => admit(path, "write", { roots: [root], readRoots: [], own: [] }))) return;
    let existing = path;
    while (!unlessMissing(existing)) existing = join(existing, "..");
    assert.ok(!relative(root, unlessMissing(existing)).startsWith(".."), path);
    admitted++;
  });
  assert.ok(admitted > 50);
});

function unlessMissing(path) {
  try {
    return Deno.realPathSync(path);
  } catch {
    return undefined;
  }
}

Deno.test("page ranges read back as they were written, and no text gives a page that is not there", () => {
  holds(
    fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { minLength: 1 }),
    fc.constantFrom(",", ", ", ";"),
    (pages, comma) => {
      assert.deepEqual(parsePages(formatPages(pages).replaceAll(",", comma), 30, "a.pdf"), pages);
    },
  );
  holds(fc.string({ unit: fc.constantFrom(..."0129-, e.") }), (text) => {
    const pages = unlessRefused(() => parsePages(text, 12, "a.pdf")) ?? [];
    assert.ok(pages.every((page) => Number.isInteger(page) && page >= 1 && page <= 12));
  });
});

Deno.test("times and durations read back, and other text is refused", () => {
  holds(fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }), (date) => {
    assert.deepEqual(parseTime(date.toISOString(), "since"), date);
  });
  holds(
    fc.nat(99),
    fc.nat(99),
    (hours, minutes) => durationSeconds(`${hours}h ${minutes}M`) === hours * 3600 + minutes * 60,
  );
  holds(fc.string(), (text) => !Number.isNaN(unlessRefused(() => parseTime(text, "since"))?.getTime()));
  // As Postgres and Python write them.
  for (const text of ["2025-03-14 10:30:00.25+01", "2025-03-14 09:30:00,250 UTC", "2025-03-14T04:00:00.25-0530"]) {
    assert.equal(parseTime(text, "since").toISOString(), "2025-03-14T09:30:00.250Z");
  }
  assert.throws(() => parseTime("03/04/2025", "since"), /year first/);
  assert.throws(() => parseTime("2025-02-30", "since"), /not a time/);
});

Deno.test("a secret that is no word is masked whatever stands around it, plain, in JSON or in an address", () => {
  const secret = fc.string({ unit: "grapheme", minLength: 8 }).filter((text) =>
    /[^\s*]{4}/.test(text) && /[^\p{L}\d_. -]/u.test(text)
  );
  holds(secret, fc.string(), (secret, around) => {
    const masker = new Masker();
    masker.add(secret);
    for (const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]) {
      assert.ok(!masker.text(around + form + around).includes(form));
    }
  });
});

Deno.test("a cut text fits, and halves no character", () => {
  holds(
    fc.string({ unit: "grapheme", maxLength: 400, size: "max" }),
    fc.integer({ min: 200, max: 400 }),
    (text, most) => {
      const cut = fit(text, most, "Ask for less");
      return cut.length <= most && cut.isWellFormed() && (cut === text) === (text.length <= most);
    },
  );
});

Deno.test("adding the server to a client's file keeps all else in it", () => {
  const server = fc.record({ command: fc.string(), args: fc.array(fc.string({ unit: "grapheme" })) });
  const servers = fc.dictionary(fc.constantFrom("toolbox", "toolbox2", "a b", "x.y"), server);
  const formats = [["a.toml", stringifyToml, parseToml], ["a.json", JSON.stringify, parseJsonc]];
  holds(servers, server, fc.constantFrom(...formats), (servers, entry, [path, write, read]) => {
    const text = withEntry({ path, text: write({ model: "m", servers }), table: "servers", name: "toolbox" }, entry);
    const expected = { model: "m", servers: { ...servers, toolbox: entry } };
    assert.deepEqual(structuredClone(read(text)), structuredClone(expected));
  });
});
