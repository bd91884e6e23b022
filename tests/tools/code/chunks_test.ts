import assert from "node:assert/strict";
import * as fc from "fast-check";
import { languageOf } from "#engines/syntax/languages/mod.ts";
import { parse } from "#engines/syntax/parse.ts";
import { loadParser } from "#engines/syntax/tree.ts";
import { chunksOf } from "../../../tools/code/chunks.ts";
import { guessSymbols } from "../../../tools/code/definitions.ts";

await loadParser();
const guessedChunks = (path, lines) => chunksOf(guessSymbols(path, lines), lines);
const parsedChunks = (path, lines) => chunksOf(parse(lines.join("\n"), languageOf(path)).outline.symbols, lines);

/** Each defines what is spelled `yes`, and nothing else. */
const SAMPLES = {
  "a.py":
    'yes1: int = 1\nclass yes2(no):\n    """\n    def no(): pass\n    """\n    @no\n    async def yes3(self):\n        no = no(1)',
  "a.go":
    "const (\n\tyes1 = iota\n)\ntype yes2[T any] struct {\n}\ntype yes3 []byte\nfunc (s *no) yes4(a int) {\n\tif no(a) {\n\t}\n}\nfunc yes5[T any]() {}",
  "a.ts":
    "import {\n  type no,\n  type no\n} from 'x';\nexport type yes1<T> = T;\nexport const yes2 = async (a) => {\n  no(a, () => {\n  });\n};\nexport default abstract class yes3 {\n  private async yes4<T>(\n    a: T,\n  ): Promise<T> {\n    if (no) {\n    }\n  }\n  get yes5() {\n  }\n}\nexport function* yes6() {}",
  "a.rs": "pub(crate) struct yes1;\nimpl no {\n    pub async fn yes2<'a>(&self) {}\n}\npub trait yes3: no {}",
  "a.java":
    "public final class yes1 extends no {\n  public static List<no> yes2(int a) throws no {\n    return no(a);\n  }\n}",
  "a.c": "#define yes1 4\nstatic char *yes2(int a)\n{\n  while (no(a)) {\n  }\n  struct no no;\n}",
  "a.rb": "module yes1\n  def self.yes2\n    no 1\n  end\nend",
  "a.sql": "CREATE TABLE IF NOT EXISTS public.yes1 (no int);",
};

for (const [path, text] of Object.entries(SAMPLES)) {
  Deno.test(`the definitions in ${path} are found without parsing`, () => {
    const names = guessedChunks(path, text.split("\n")).flatMap(({ defines }) => defines.map(({ name }) => name));
    assert.deepEqual(names, text.match(/yes\d/g));
  });
}

Deno.test("every line with text lies in exactly one chunk, however broken the syntax", async () => {
  const lines = fc.array(fc.constantFrom("", "// note", ...Object.values(SAMPLES).join("\n").split("\n")), {
    maxLength: 120,
    size: "max",
  });
  await fc.assert(
    fc.property(
      lines,
      fc.constantFrom(...Object.keys(SAMPLES), "a.md", "a.cpp", "a.cs", "a.php", "a.sh"),
      (lines, path) => {
        for (const cut of languageOf(path) ? [guessedChunks, parsedChunks] : [guessedChunks]) {
          const covered = cut(path, lines).flatMap(({ start, end }) => lines.slice(start - 1, end));
          assert.deepEqual(covered.filter(Boolean), lines.filter(Boolean));
        }
      },
    ),
    { seed: 5, numRuns: 120 },
  );
});

Deno.test("a comment in a code fence or in front matter is no heading", () => {
  const lines = ["---", "# no", "title: x", "---", "# yes1", "```sh", "# no", "```", "", "yes2", "----"];
  const names = guessedChunks("a.md", lines).flatMap(({ defines }) => defines.map(({ name }) => name));
  assert.deepEqual(names, ["yes1", "yes2"]);
});
