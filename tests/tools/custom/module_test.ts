import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Machine } from "../../harness.ts";
import { examplesIn } from "../../manual.ts";

const TOKEN = "crm-token-5c1e77d0";
const moduleThat = (body, top = "") =>
  `${top}\nexport default {\n  description: "A trial",\n  async run() {\n${body}\n} };`;

Deno.test("tools in TypeScript", async (t) => {
  const asked = [];
  await using crm = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
    asked.push(new URL(url).pathname);
    return Response.json({ name: "Acme Ltd", login: headers.get("authorization") });
  });
  const address = `127.0.0.1:${crm.addr.port}`;
  await using machine = new Machine();
  const env = { CRM_TOKEN: TOKEN };
  machine.write("data/rates.txt", "7 percent");
  machine.write("private.txt", "Not for you");
  machine.write("private.ts", `export const text = "Not for you";`);
  machine.write("tools/notes.txt", "Not for you");
  machine.write(
    "tools/shared/sum.ts",
    `export enum Unit { Cents = 100 }\nexport const twice = <T extends number>(n: T) => 2 * n;`,
  );
  machine.write("tools/limits.json", `{ "most": 3 }`);
  const [manual] = examplesIn("docs/declared-tools.md", "ts");
  const modules = {
    get_customer: manual.replace("https://crm.internal", `http://${address}`),
    counted: moduleThat(`return "loaded";`, `await (await fetch("http://${address}/top")).text();`),
    neighbours: moduleThat(
      `return [twice(Unit.Cents), limits.most, basename(import.meta.url), await Deno.readTextFile("data/rates.txt")];`,
      `import { basename } from "node:path"; import { twice, Unit } from "./shared/sum.ts";
      import limits from "./limits.json" with { type: "json" }; // import "./absent.ts";`,
    ),
    confined: moduleThat(`
      const tries = [
        () => Deno.readTextFile("private.txt"), () => Deno.readTextFile("tools/notes.txt"), () => import("../private.ts"),
        () => Deno.writeTextFile("data/made.txt", ""), () => Deno.env.get("HOME"), () => fetch("http://${address}/"),
        () => import("npm:is-number"),
      ];
      return await Promise.all(tries.map((attempt) => Promise.try(attempt).then(() => "done", () => "refused")));`),
    top_level: moduleThat("", `Deno.writeTextFileSync("escaped.txt", "");`),
    throws: moduleThat(`const count: number = 1;\nthrow new Error("No such customer");`),
    mistyped: moduleThat("return (1 +;"),
    twice: moduleThat("const a = 1;\nconst a = 2;"),
    odd_params: `export default { description: "A trial", params: { a: { type: "text" } }, run() {} };`,
    read_document: `export default { description: "Mine", write: true, run: () => "mine" };`,
  };
  const [example] = examplesIn("docs/declared-tools.md", "toml").filter((toml) => toml.includes("module ="));
  const toml = Object.entries(modules).map(([name, source]) => {
    machine.write(`tools/${name}.ts`, source);
    if (name === "get_customer") return example.replace("crm.internal:443", address);
    const allow = name === "counted" ? `net = ["${address}"]` : `read = ["data"]`;
    return `[tools.${name}]\nmodule = "tools/${name}.ts"\nallow = { ${allow} }\n`;
  });
  const flags = ["--toolsets", "documents,custom", "--config", machine.write("toolbox.toml", toml.join("\n"))];
  const session = await machine.serve(flags, env);
  const { tools } = await session.client.listTools();
  const listed = (wanted) => tools.filter(({ name }) => name === wanted);

  await t.step("the manual's module is a listed tool and a command, and its secret is masked", async () => {
    assert.deepEqual(listed("get_customer")[0].inputSchema.required, ["customer_id"]);
    const { result } = await session.data("get_customer", { customer_id: "CUST-1" });
    assert.deepEqual([result.name, asked.at(-1), result.login.includes(TOKEN)], [
      "Acme Ltd",
      "/customers/CUST-1",
      false,
    ]);
    assert.match((await machine.run(["get-customer", "CUST-2", ...flags], { env })).stdout, /Acme Ltd/);
  });

  await t.step("it imports its neighbours and reads what it is allowed, and reaches nothing else", async () => {
    assert.deepEqual((await session.data("neighbours")).result, [200, 3, "neighbours.ts", "7 percent"]);
    assert.deepEqual((await session.data("confined")).result, Array(7).fill("refused"));
    await session.fails("top_level", {}, "denied", /top_level\.ts:1: the module has no write access/);
    assert.ok(!existsSync(machine.path("escaped.txt")));
  });

  await t.step("an error names its file and line, and fails only that tool", async () => {
    await session.fails("throws", {}, "unavailable", /throws\.ts:6: No such customer/);
    await session.fails("mistyped", {}, "invalid_input", /mistyped\.ts:5: Unexpected token/);
    await session.fails("twice", {}, "invalid_input", /twice\.ts:6: .*already been declared/);
    await session.fails("odd_params", {}, "invalid_input", /odd_params\.ts: its "params\.a\.type"/);
  });

  await t.step("its listing is cached until one of its files changes, and edited code is taken at once", async () => {
    const loads = () => asked.filter((path) => path === "/top").length;
    const help = async () => (await machine.run(["counted", "--help", ...flags], { env })).stdout;
    assert.deepEqual([/A trial/.test(await help()), loads()], [true, 1]);
    machine.write("tools/about.ts", `export default "First";`);
    machine.write(
      "tools/counted.ts",
      `import description from "./about.ts"; export default { description, run() {} };`,
    );
    assert.match(await help(), /First/);
    machine.write("tools/about.ts", `export default "Second";`);
    assert.match(await help(), /Second/);
    machine.write("tools/limits.json", `{ "most": 4 }`);
    assert.equal((await session.data("neighbours")).result[1], 4);
  });

  await t.step("a new built-in yields its name, and doctor says so", async () => {
    assert.deepEqual(
      listed("read_document").map(({ description, annotations }) => [description, annotations.readOnlyHint]),
      [
        ["Mine", false],
      ],
    );
    const own = machine.write("own.toml", toml.at(-1));
    const { stdout } = await machine.run(["doctor", "--toolsets", "custom", "--config", own]);
    assert.match(stdout, /^warning +read_document: A tool in your config has this name/m);
    machine.write("own.toml", toml.at(-1).replaceAll("tools.read_document", "tools.init"));
    assert.match((await machine.run(["doctor", "--toolsets", "custom", "--config", own])).stdout, /^warning +init: /m);
  });
});
