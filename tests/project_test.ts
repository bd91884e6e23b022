// Rules of the tree itself.
import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { benchmarkChart } from "../scripts/benchmark_chart.ts";
import { brokenPromises, contractOf, withoutUpgradeStep } from "../scripts/contract.ts";
import { referencePage } from "../scripts/reference_page.ts";
import { toolsets } from "../tools/mod.ts";
import { PROJECT } from "./harness.ts";
import { toolLists } from "./tool_lists.ts";

const read = (file: string) => readFileSync(resolve(PROJECT, file), "utf8");
const linesOf = (file: string) => read(file).trim().split("\n");
const filesLike = (...patterns: string[]) => globSync(patterns, { cwd: PROJECT });

/** The packages and Node modules that load with some files. */
function loadedWith(...files: string[]) {
  const onTheWay = new Set(files);
  const packages = new Set<string>();
  for (const file of onTheWay) {
    for (const [, name] of read(file).matchAll(/^(?:import|export) (?!type )[^;]*?from "([^"]+)"/gm)) {
      if (name.startsWith(".")) onTheWay.add(join(dirname(file), name));
      else if (name.startsWith("#")) onTheWay.add(fileURLToPath(import.meta.resolve(name)));
      else packages.add(name.replace(/\/stdio$/, ""));
    }
  }
  return [...packages].sort();
}

Deno.test("no library loads before a server replays its opening, or before a child starts its Worker", () => {
  assert.deepEqual(loadedWith("main.ts", "lib/faces/mcp/opening/replay.ts", "lib/host/sandbox/relay.ts"), []);
});

Deno.test("no engine is on the way from the start to the list of tools", () => {
  const loaded = loadedWith("main.ts", "lib/faces/cli/main.ts", "lib/faces/mcp/stdio.ts", "tools/mod.ts");
  const light = [
    "@modelcontextprotocol/server",
    "@noble/hashes/sha2.js",
    "commander",
    "fastest-levenshtein",
    "mrmime",
    "p-map",
    "smol-toml",
    "zod",
  ];
  assert.deepEqual(loaded.filter((name) => !name.startsWith("node:")), light);
});

Deno.test("the tool reference is what deno task docs would write", () => {
  assert.ok(read("docs/tools.md") === referencePage(toolsets), "Run: deno task docs");
});

Deno.test("the chart of the benchmarks is what deno task docs would draw", () => {
  assert.ok(read("docs/images/benchmarks.svg") === benchmarkChart(read("docs/benchmarks.md")), "Run: deno task docs");
});

Deno.test("the chart draws the worse end of a range, in proportion", () => {
  const svg = benchmarkChart("| Job | Peer | Ratio |\n|-|-|-|\n| Slow | a | **1.2 to 2** |\n| Fast | b | 0.5 |");
  const [fast, slow] = [...svg.matchAll(/<rect x=.*? width="(\d+)"/g)].map(([, width]) => Number(width));
  assert.equal(slow, 4 * fast);
});

Deno.test("the snapshot of the public contract is what deno task docs would write", () => {
  assert.deepEqual(linesOf("tests/contract.txt"), [...new Set(contractOf(toolsets))].sort(), "Run: deno task docs");
});

Deno.test("whatever has left the released contract has an upgrade step", () => {
  const broken = brokenPromises(linesOf("tests/e2e/release_168f164/contract.txt"), contractOf(toolsets));
  assert.deepEqual(withoutUpgradeStep(broken, read("CHANGELOG.md")), [], "Keep these, or add a step to CHANGELOG.md");
});

Deno.test("an upgrade step counts only if it names the tool and what it has lost", () => {
  const changelog = (steps, added = "") => `### Upgrade steps\n\n#### Logs\n\n${steps}\n\n### Added\n\n${added}`;
  const lost = {
    "call log_tail.grep: string": "- `log_tail` has lost\n  `--grep`.",
    "call log_tail, position 1: name": "- Give `toolbox log-tail` its `name` as a flag.",
    "call ocr.engine = auto": "- `ocr` has no engine `auto`.",
    "call disk_free, which needs: nothing": "- `disk_free` needs a path.",
    "config.system.logs.*: string": "- Move `logs` out of `[system]`.",
    "flag --no-user-config": "- `--no-user-config` is gone.",
  };
  for (const [line, step] of Object.entries(lost)) {
    assert.deepEqual(withoutUpgradeStep([line], changelog(step)), [], line);
    assert.deepEqual(withoutUpgradeStep([line], changelog("- `log_tail` is faster.\n- So is `grep`.", step)), [line]);
  }
});

Deno.test("a newly required argument breaks the contract, and a newly optional one does not", () => {
  const promised = ["call tail, which needs: name host", "call tail.name: string"];
  const brokenBy = (needs) => brokenPromises(promised, [`call tail, which needs: ${needs}`, promised[1]]);
  for (const needs of ["name host", "host name", "name", "nothing"]) assert.deepEqual(brokenBy(needs), [], needs);
  for (const needs of ["name host lines", "lines"]) assert.deepEqual(brokenBy(needs), [promised[0]], needs);
  assert.deepEqual(brokenPromises(promised, []), promised);
});

Deno.test("each link in the manual leads to a page and a heading, and the README lists every page", () => {
  const pages = filesLike("docs/*.md");
  for (const page of ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...pages]) {
    const prose = read(page).replace(/```[^]*?```|`[^`]*`/g, "");
    for (const [link, file, heading] of prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = resolve(PROJECT, dirname(page), file || resolve(PROJECT, page));
      assert.ok(existsSync(target) && statSync(target).isFile(), `${page}: ${link}`);
      if (heading) {
        assert.match(read(target).toLowerCase().replaceAll(" ", "-"), new RegExp(`^#+-${heading}$`, "m"), link);
      }
    }
  }
  assert.deepEqual(pages.filter((page) => !read("README.md").includes(`(${page})`)), []);
});

Deno.test("the list of tools is small, and in the plain form that every client takes", async () => {
  const { usual, everything } = await toolLists();
  assert.equal(everything.length, toolsets.flatMap(({ tools }) => tools).length);
  const sizes = [usual, everything].map((tools) => JSON.stringify({ tools }).length);
  assert.ok(sizes[0] <= 24_000 && sizes[1] <= 42_000, sizes.join());
  assert.doesNotMatch(
    JSON.stringify(everything),
    /"(\$ref|oneOf|prefixItems)"|"type":\[|9007199254740991|"array"(?!,"items")\}/,
  );
  for (const { name, description } of everything) assert.ok(description.length <= 512, name);
});
