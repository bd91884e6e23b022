// code_outline and code_references against each language's own tools. TOOLBOX_BENCH_MISSES=1 prints each difference.
import { join, relative } from "node:path";
import { Machine } from "../../harness.ts";
import type { Bench } from "../bench.ts";
import { Compiler } from "../code/compiler.ts";
import { output, project } from "../code/projects.ts";

const SYMBOLS = 100;
const showMiss = Deno.env.get("TOOLBOX_BENCH_MISSES") ? console.log : () => {};

export default async function (bench: Bench) {
  const script = (name: string) => join(import.meta.dirname!, "../code", name);
  const rows = (text: string) =>
    text.trim().split("\n").map((row) => row.split("\t")).map(([path, name, line]) => ({ path, name, line }));
  const [python, go] = [await project("rich"), await project("fasthttp")];
  await outlines(bench, python, rows(await output("python3", [script("outline.py"), python])));
  await outlines(bench, go, rows(await output("go", ["run", script("outline.go"), go])));
  const nodeModules = await bench.npmPeer("typescript@5.9.3");
  for (
    const name of Deno.env.get("TOOLBOX_BENCH_PROJECTS")?.split(",") ?? ["rxjs", "mobx", "query-core", "apollo-server"]
  ) {
    const folder = await project(name);
    const compiler = new Compiler(nodeModules, folder);
    await outlines(bench, folder, compiler.declarations());
    await references(bench, folder, compiler);
  }
}

async function outlines(bench: Bench, folder: string, expected) {
  await using machine = new Machine();
  const session = await machine.serve(["--root", folder]);
  const found = new Set();
  for (const path of new Set(expected.map(({ path }) => path))) {
    for (const { name, start_line } of await everyPage(session, "code_outline", { path }, "symbols")) {
      found.add(`${path}:${start_line} ${name}`);
    }
  }
  const missed = expected.map(({ path, line, name }) => `${path}:${line} ${name}`).filter((key) => !found.has(key));
  missed.forEach((key) => showMiss(`not outlined: ${key}`));
  const figure = `Outline of ${folder.split("/").at(-1)}, share of ${expected.length} with the right first line`;
  bench.report(`${figure} (${missed.length} missed)`, { value: 1 - missed.length / expected.length, atLeast: 0.99 });
}

/** Lines are compared, less those of the definition. Uses that are marked uncertain count like the others. */
async function references(bench: Bench, folder: string, compiler: Compiler) {
  await using machine = new Machine();
  const session = await machine.serve(["--root", folder]);
  const named = compiler.declarations().filter(({ holder, isTopLevel }) => holder || isTopLevel)
    .map((one) => ({
      ...one,
      symbol: `${relative(folder, one.path)}:${one.holder ? `${one.holder}.` : ""}${one.name}`,
    }));
  const all = [...Map.groupBy(named, ({ symbol }) => symbol).values()].map(([first]) => first);
  const totals = { right: 0, expected: 0, found: 0 };
  for (let index = 0; index < SYMBOLS; index++) {
    const declaration = all[Math.floor(index * all.length / SYMBOLS)];
    const input = { symbol: declaration.symbol, path: folder, limit: 1_000 };
    const lines = (places) => new Set(places.map(({ path, line }) => `${path}:${line}`));
    const own = lines((await session.data("code_references", input)).definitions);
    const found = lines(await everyPage(session, "code_references", input, "references")).difference(own);
    const expected = compiler.references(declaration).difference(own);
    for (const line of expected.difference(found)) showMiss(`missed ${input.symbol}: ${line}`);
    for (const line of found.difference(expected)) showMiss(`extra ${input.symbol}: ${line}`);
    totals.right += found.intersection(expected).size;
    totals.expected += expected.size;
    totals.found += found.size;
  }
  bench.report(`  recall of ${totals.expected} references to ${SYMBOLS} symbols`, {
    value: totals.right / totals.expected,
    atLeast: 0.98,
  });
  bench.report("  precision", { value: totals.right / totals.found, atLeast: 0.9 });
}

async function everyPage(session, tool: string, input, field: string) {
  const items = [];
  for (let offset = 0; offset !== undefined;) {
    const page = await session.data(tool, { ...input, offset });
    items.push(...page[field]);
    offset = page.next_offset;
  }
  return items;
}
