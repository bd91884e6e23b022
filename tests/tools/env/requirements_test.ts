import assert from "node:assert/strict";
import { usesInCode, usesInCompose } from "../../../tools/env/requirements.ts";
import { Machine } from "../../harness.ts";

Deno.test("a read of a variable is told from one that has a default or is only tested", () => {
  const cases = {
    read: [`connect(process.env.A);`, `a = os.environ["A"]`, `url = env("A")`, `a := os.Getenv("A")`, `ENV.fetch("A")`],
    asserted: [
      `const a = Deno.env.get("A")!;`,
      `if (!process.env.A) {\n  throw new Error("no");`,
      `env::var("A").expect("set it")`,
    ],
    optional: [
      `process.env.A ?? 3`,
      `Number(process.env["A"]) || 3`,
      `const a = process.env.A\n  ?? 3;`,
      `if (process.env.A) throw new Error("not here")`,
      `os.getenv("A", "3")`,
      `os.environ.get("A") or 3`,
      `os.environ["A"] = "3"`,
      `import.meta.env.A === "yes"`,
      `ENV.fetch("A") { 3 }`,
      `env::var("A").unwrap_or_default()`,
    ],
  };
  for (const [need, lines] of Object.entries(cases)) {
    for (const line of lines) assert.deepEqual(usesInCode(line), [{ name: "A", line: 1, need }], line);
  }
  assert.deepEqual(usesInCode("// process.env.A"), []);
  const uses = usesInCompose("a: ${A} ${B:-1} $C $$D ${E:?set it} # ${F}");
  assert.deepEqual(uses.filter(({ need }) => need !== "optional").map(({ name }) => name), ["A", "C", "E"]);
});

Deno.test("env_check counts the variables that Compose and the code require", async () => {
  await using machine = new Machine();
  machine.write(".env.example", "PORT=\n# SENTRY_DSN=\n");
  machine.write(".env", "PORT=80\nLEVEL=info\nOLD=1\n");
  machine.write(
    "compose.yaml",
    "services:\n  api:\n    environment:\n      DB_PASSWORD: ${DB_ROOT}\n      MODE_OF: ${M:-a}\n",
  );
  const reads = ["STRIPE_KEY", "DB_PASSWORD", "SENTRY_DSN", "HOME", "LEVEL"].map((name) =>
    `use(process.env.${name});\n`
  );
  machine.write("src/pay.ts", reads.join(""));
  machine.write("src/pay.test.ts", "use(process.env.ONLY_IN_TESTS);\n");
  machine.write("web/.env", "TITLE=a\n");
  machine.write("web/main.js", "use(process.env.ONLY_IN_WEB);\n");
  const { code, stdout } = await machine.run(["env-check", "project", "--check"]);
  assert.equal(code, 3);
  assert.match(
    stdout,
    /missing: DB_ROOT \(read at compose.yaml:4\), STRIPE_KEY \(read at src\/pay.ts:1\)\n +unused: OLD\n/,
  );
});
