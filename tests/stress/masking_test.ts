import assert from "node:assert/strict";
import process from "node:process";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { holdsMask } from "#base/secrets/write_back.ts";
import { random } from "../lib/secrets/samples.ts";
import { IS_FULL } from "./run.ts";

// Each starts a rule again and again, and never lets it finish.
const UNITS = [
  ...[
    "a",
    " ",
    "\n",
    "\\",
    '"',
    "*",
    "*** ",
    "aB3",
    "eyJ-",
    "eyJabcdefgh.",
    "xoxb-1",
    "a.",
    "\\/",
    "Bearer ",
    "```\n",
    "api_key=a,",
    "password is ",
    "basic ",
  ],
  ...["://a:", "://a:b@", "password", "password=", 'password="', "password=(", "password: |\n", "token: ", "key=a,"],
  ...["?key=", "cookie: '", "cookie: a\\n", "password: a #", "<password>", '"secret" {', "--token ", "password=${A:-"],
  ...[
    "password: &a ",
    "mysql ",
    "curl ",
    "data: {",
    "-----BEGIN PRIVATE KEY-----",
    "-----END PRIVATE KEY-----",
    "postgres ",
  ],
  `${random(64)}\n`,
];
const OPENINGS = ["", "password: ", 'kind: Secret\ndata:\n token="', "id,password\n-----BEGIN PRIVATE KEY-----\n"];
const SMALL = 50_000;
const GROWTH = 8;

async function takesLinearTime() {
  await loadTokenRules();
  const masker = new Masker();
  masker.add("postgres");
  const milliseconds = (text: string) => {
    const before = process.cpuUsage();
    for (const content of ["config", "records", "prose"]) masker.text(text, content);
    holdsMask(text);
    return process.cpuUsage(before).user / 1000;
  };
  const slow = UNITS.flatMap((unit) =>
    OPENINGS.flatMap((opening) => {
      const [small, large] = [SMALL, SMALL * GROWTH].map((size) =>
        milliseconds(opening + unit.repeat(size / unit.length))
      );
      // Quadratic time would grow 64 times.
      return large > 3 * GROWTH * Math.max(small, 10)
        ? `${JSON.stringify(opening + unit)}: ${small}, then ${large} ms`
        : [];
    })
  );
  assert.deepEqual(slow, []);
}

// It compares times and takes minutes, so only `deno task stress` has it.
if (IS_FULL) Deno.test("masking takes linear time on hostile text", takesLinearTime);
