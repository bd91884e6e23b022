import assert from "node:assert/strict";
import { relative } from "node:path";
import { PROJECTS } from "../../engines/syntax/samples.ts";
import { UNTRACED_USES } from "../../engines/syntax/untraced_uses.ts";
import { Machine } from "../../harness.ts";

Deno.test("code_references lists the uses of a symbol and nothing else", async (t) => {
  await using machine = new Machine();
  const session = await machine.serve();
  for (const [index, [title, { symbol, ...files }]] of Object.entries({ ...PROJECTS, ...UNTRACED_USES }).entries()) {
    await t.step(title, async () => {
      const expected = Object.entries(files).flatMap(([name, text]) => {
        machine.write(`p${index}/${name}`, text);
        return text.split("\n").flatMap((line, at) =>
          line.match(/ =(\w+\??)( \*\/)?$/)?.slice(1, 2).map((kind) => `${name}:${at + 1} ${kind}`) ?? []
        );
      });
      const { references, total, folder } = await session.data("code_references", { symbol, path: `p${index}` });
      const found = references.map(({ path, line, kind, uncertain }) =>
        `${relative(folder, path)}:${line} ${kind}${uncertain ? "?" : ""}`
      );
      assert.deepEqual(found.sort(), expected.sort());
      assert.equal(total, expected.length);
    });
  }
});

Deno.test("code navigation", async (t) => {
  await using machine = new Machine();
  const token = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oRu"}`;
  const callers = ["a", "b", "c", "d", "e"];
  machine.write("pay.ts", `export function charge(key = "${token}") {}\nexport function unused() {}\n`);
  for (const name of callers) {
    machine.write(
      `${name}.ts`,
      `\ufeffimport { charge } from "./pay";\r\nexport function order_${name}() {\r\n  charge("${token}");\r\n}\r\n`,
    );
  }
  machine.write(
    "label.ts",
    "function run() {\n  function tidy() {}\n  try {\n    return {\n      encode() {\n        zebraCodec();\n      },\n    };\n  } finally {}\n}\n",
  );
  machine.write(".env", "charge=1\n");
  const session = await machine.serve();
  const text = async (tool, input) => (await session.call(tool, input)).text;

  await t.step("calls come first with their functions, imports last, and pages add up to the total", async () => {
    const first = await session.data("code_references", { symbol: "charge", limit: 6 });
    const rest = await session.data("code_references", { symbol: "charge", offset: first.next_offset });
    assert.deepEqual([first.total, rest.total, rest.next_offset], [10, 10, undefined]);
    assert.deepEqual(
      [...first.references, ...rest.references].map(({ kind, within, line }) => [kind, within, line]),
      [...callers.map((name) => ["call", `order_${name}`, 3]), ...callers.map(() => ["import", undefined, 1])],
    );
    assert.equal((await session.data("code_references", { symbol: "charge", kind: "call", glob: "a.ts" })).total, 1);
  });

  await t.step("a symbol that is nowhere is said to be, with the nearest names", async () => {
    assert.match(await text("code_references", { symbol: "chrage" }), /^No symbol chrage .*Nearest names: charge/);
    assert.match(await text("code_search", { query: "order_z" }), /^No symbol order_z .*Nearest names: order_a[^\n]*$/);
    assert.match(await text("code_references", { symbol: "unused" }), /^0 lines use unused[^]*pay\.ts:2/);
    assert.match(await text("code_references", { symbol: "key" }), /^No symbol key [^]*local name.*: pay\.ts/);
    await session.fails("code_references", { symbol: "who calls it" }, "invalid_input", /code_search/);
  });

  await t.step("a search labels by the syntax tree, and names the tool that lists every use", async () => {
    assert.equal((await session.data("code_search", { query: "zebraCodec" })).results[0].symbol, "run.encode");
    assert.match(await text("code_search", { query: "charge" }), /code_references lists every use of charge/);
    assert.match(await text("code_search", { query: "charge an order", limit: 1 }), /Left out: .* 5 more files/);
  });

  await t.step("the map of a folder starts with what most files use", async () => {
    const { files: [{ path, symbols: [first] }] } = await session.data("code_outline", { path: "." });
    assert.deepEqual([path, first.name, first.referring_files], [machine.path("pay.ts"), "charge", 5]);
  });

  await t.step("secrets are masked, and a secret file is refused", async () => {
    for (
      const [tool, input] of [["code_references", { symbol: "charge" }], ["code_outline", { path: "pay.ts" }], [
        "code_outline",
        {},
      ]]
    ) {
      const result = await session.call(tool, input);
      assert.match(result.text, /\*\*\*/);
      assert.ok(!JSON.stringify(result).includes(token.slice(4, 14)));
    }
    await session.fails("code_outline", { path: ".env" }, "denied");
  });

  await t.step("a symbol is not said to be missing without a word on the files that were not read", async () => {
    machine.write("odd.ts", "export function hiddenName() {}\0");
    assert.match(await text("code_search", { query: "hiddenName" }), /^No symbol[^]*Not read .*: odd\.ts/);
  });

  await t.step("an edit shows at once, and what could not be counted is named", async () => {
    machine.write("a.ts", "export {};\n");
    machine.write("Pay.kt", "fun pay() {\n  charge()\n}\n");
    machine.write("pay.twig", "{{ charge() }}");
    const { total, notice } = await session.data("code_references", { symbol: "charge" });
    assert.equal(total, 8);
    assert.match(notice, /no parser.*Pay\.kt, pay\.twig/);
    assert.match(await text("code_outline", { path: "Pay.kt" }), /^1-3 fun pay\(\)\n\[There is no parser/);
  });
});
