import assert from "node:assert/strict";
import { languageOf } from "#engines/syntax/languages/mod.ts";
import { labelOf } from "#engines/syntax/model.ts";
import { parse } from "#engines/syntax/parse.ts";
import { loadParser } from "#engines/syntax/tree.ts";
import { OUTLINES } from "./samples.ts";

await loadParser();

for (const [path, [text, expected]] of Object.entries(OUTLINES)) {
  Deno.test(`the symbols of ${path} have their kinds, nesting and lines`, () => {
    const { symbols, errorLine } = parse(text, languageOf(path)).outline;
    assert.deepEqual(symbols.map((one) => `${one.kind} ${labelOf(symbols, one)} ${one.start}-${one.end}`), expected);
    assert.equal(errorLine, path.startsWith("broken") ? 2 : undefined);
  });
}

Deno.test("an expression thousands deep overflows no stack, and hides nothing after it", () => {
  const text = `const a = x${".f()".repeat(5_000)};\nconst b = ${"(".repeat(5_000)}y${
    ")".repeat(5_000)
  };\nfunction last() {}`;
  const { outline, uses } = parse(text, languageOf("a.js"));
  assert.equal(outline.symbols.at(-1).name, "last");
  assert.equal(uses.get("y").length, 1);
});
