import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import dotenv from "dotenv";
import * as fc from "fast-check";
import { parseEnvFile } from "../../../tools/env/parse.ts";
import { Machine } from "../../harness.ts";

const EXAMPLE = `DATABASE_URL=postgres://localhost/app
MONGO_URL=
PORT=3000
API_KEY=your-key-here
SMTP_HOST=
SESSION_SECRET=
SIGNING_KEY=
# SENTRY_DSN=
`;
const API = `# The API
export DATABASE_URL="postgres//zq1user:zq2pass@db/app"
MONGO_URL=mongodb://zq3:27017,zq4:27017/app
PORT = 99999 # too high
API_KEY='your-key-here'
SMTP_HOST=
SIGNING_KEY="zq5first
ZQ6_SECOND=zq7"
SENTRY_DSN=https://zq8@sentry.example.org/1
OLD_FLAG=zq9
`;
const VERDICT = {
  missing: ["SESSION_SECRET"],
  empty: ["SMTP_HOST"],
  invalid: ["DATABASE_URL", "PORT", "API_KEY"],
  unused: ["OLD_FLAG"],
};
const listsOf = ({ missing, empty, invalid, unused }) => ({ missing, empty, invalid, unused });

Deno.test("env files", async (t) => {
  await using machine = new Machine();
  machine.write("apps/api/.env.example", EXAMPLE);
  machine.write("apps/api/.env", API);
  machine.write("apps/web/.env.example", "PORT=\nTITLE=\n");
  machine.write("apps/web/.env", "PORT=80\nTITLE=zq10\nOLD_FLAG=zq9\n");
  machine.write("apps/web/.env.local", "PORT=8080\n");
  machine.write("node_modules/some/.env", "A=1\n");
  const session = await machine.serve(["--toolsets", "env"]);
  const said: unknown[] = [];
  const data = async (name, args = {}) => {
    const result = await session.call(name, args);
    said.push(result);
    return result.data;
  };

  await t.step("are found, and checked against their example however they were saved", async () => {
    assert.deepEqual((await data("env_check")).apps.map(({ name, ok }) => [name, ok]), [["api", false], ["web", true]]);
    for (const text of [API, `\ufeff${API.slice(10).replaceAll("\n", "\r\n")}\r\n\r\n`, API.replaceAll("\n", "\r")]) {
      machine.write("apps/api/.env", text);
      assert.deepEqual(listsOf((await data("env_check", { app: "API" })).apps[0]), VERDICT);
    }
    assert.equal((await machine.run(["env-check", "api", "--check"])).code, 3);
    await session.fails("env_check", { app: "wep" }, "not_found", /Did you mean "web"/);
  });

  await t.step("are listed by the file that wins, and compared", async () => {
    const [port] = (await data("env_list", { app: "web" })).apps[0].variables;
    assert.deepEqual([port.file, port.overrides], [machine.path("apps/web/.env.local"), [
      machine.path("apps/web/.env"),
    ]]);
    const { only_second, different, same } = await data("env_diff", { first: "api", second: "web" });
    assert.deepEqual([only_second, different, same], [["TITLE"], ["PORT"], 1]);
    machine.write("apps/web/.env.production", "PORT=80\n");
    const files = await data("env_diff", { first: "apps/web/.env", second: "apps/web/.env.production" });
    assert.deepEqual(files.only_first, ["TITLE", "OLD_FLAG"]);
    const outside = machine.write(join(machine.home, ".config/toolbox/secrets.env"), "A=1\n");
    await session.fails("env_diff", { first: "web", second: outside }, "denied");
  });

  await t.step("give away no value, even from lines that cannot be read", async () => {
    const broken = [
      "KEY=-----BEGIN KEY-----\nzq11MIIEvQIBADANBg\nzq12kqhkiG9w0BAQ==\nzq13=\n-----END KEY-----\nAFTER=1",
      `KEY="zq14\nZQ15_PART=zq16\n\nZQ17=1`,
      "zq18 pasted by mistake\nzq19: zq20\nZQ21JBSWY3DPEHPK3PX=",
    ];
    for (const text of broken) {
      machine.write("apps/web/.env", text);
      assert.match((await data("env_check", { app: "web" })).apps[0].problems[0], /\.env, lines? \d/);
      await data("env_list");
      await data("env_diff", { first: "api", second: "apps/web/.env" });
    }
    machine.write("apps/web/.env", Buffer.from("\ufeffKEY=zq22", "utf16le"));
    said.push(await session.fails("env_check", { app: "web" }, "invalid_input", /not UTF-8/));
    assert.deepEqual(listsOf((await data("env_check")).apps[0]), VERDICT);
    const trail = readFileSync(join(machine.home, ".local/share/toolbox/audit/audit.jsonl"), "utf8");
    assert.doesNotMatch(JSON.stringify(said) + session.log + trail, /zq\d+(?![^/"]*\/)/i);
  });
});

Deno.test("the config names an app's files, which are all that the sandbox may read", async () => {
  await using machine = new Machine();
  const files = [
    machine.write("api/dev.vars", "PORT=http\n"),
    machine.path("api/absent"),
    machine.write("api/needed", "PORT=1"),
  ];
  machine.write("toolbox.toml", `[env.api]\nfiles = ["api/dev.vars", "api/absent"]\nexample = "api/needed"`);
  const [{ invalid, problems }] = (await machine.json(["env-check", "--config", "toolbox.toml"])).apps;
  assert.deepEqual([invalid, problems], [["PORT"], [`${files[1]} does not exist`]]);
  const { env } = await machine.json(["permissions", "env", "--config", "toolbox.toml"]);
  assert.deepEqual([env.read.filter((path) => path.startsWith(machine.project)), env.net], [files, []]);
});

Deno.test("values read as dotenv reads them", async () => {
  const words = fc.stringMatching(/^[a-z][a-z #=$\\n]{0,8}$/);
  const quoted = fc.tuple(fc.constantFrom('"', "'", "`"), fc.array(words, { maxLength: 3 }))
    .map(([quote, lines]) => `${quote}${lines.join("\n")}.${quote}`);
  const line = fc.tuple(
    fc.constantFrom("", "export ", "  ", "\n# note\n"),
    fc.stringMatching(/^[A-C][A-C_]{0,2}$/),
    fc.constantFrom("=", " = "),
    fc.oneof(words, quoted, fc.constant("")),
    fc.constantFrom("", " ", " # note"),
  ).map((parts) => parts.join(""));
  const property = fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), (lines, ending) => {
    const text = lines.join("\n").replaceAll("\n", ending);
    const read = Object.fromEntries(parseEnvFile(text).assignments.map(({ name, value }) => [name, value]));
    assert.deepEqual(read, { ...dotenv.parse(text) });
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});
