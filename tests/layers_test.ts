// The direction of imports, as docs/architecture.md draws it.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT } from "./harness.ts";

/** What each layer may import, besides itself. */
const MAY_IMPORT = {
  base: [],
  sdk: ["base"],
  clients: ["base", "sdk"],
  engines: ["base", "sdk", "clients"],
  host: ["base", "sdk", "clients"],
  faces: ["base", "sdk", "clients", "host"],
  tools: ["base", "sdk", "clients", "engines"],
};

const imports = globSync(["lib/**/*.ts", "tools/*/**/*.ts"], { cwd: PROJECT }).flatMap((from) => {
  const source = readFileSync(join(PROJECT, from), "utf8");
  return [...source.matchAll(/(^(?:import|export) type [^;"]*)?(?:from |import(\()|^import )"(#[^"]+|\.[^"]+\.ts)"/gm)]
    .map(([, typeOnly, dynamic, name]) => ({ from, to: fileOf(name, from), name, isLoaded: !typeOnly && !dynamic }));
});

function fileOf(name, importer) {
  if (name === "#sdk") return "lib/sdk/mod.ts";
  return name.startsWith("#") ? join("lib", name.slice(1)) : join(dirname(importer), name);
}

const layerOf = (file) => file.startsWith("tools/") ? "tools" : file.split("/")[1];
const listed = (some) => some.map(({ from, to }) => `${from} → ${to}`);

/** One cycle for each edge that closes one, such as "a → b → a". */
function cyclesIn(edges) {
  const targets = Map.groupBy(edges, ({ from }) => from);
  const [cycles, done] = [new Set(), new Set()];
  const visit = (node, trail) => {
    if (trail.includes(node)) return cycles.add([...trail.slice(trail.indexOf(node)), node].join(" → "));
    if (done.has(node)) return;
    for (const { to } of targets.get(node) ?? []) visit(to, [...trail, node]);
    done.add(node);
  };
  for (const node of targets.keys()) visit(node, []);
  return [...cycles];
}

/** An import as an edge between the two sibling folders that hold its ends. There is none if an end is in no such folder. */
function betweenFolders({ from, to }) {
  const [importer, target] = [from, to].map((file) => dirname(file).split("/"));
  const depth = importer.findIndex((folder, index) => folder !== target[index]);
  if (depth < 0 || depth >= target.length) return [];
  return [{ from: importer.slice(0, depth + 1).join("/"), to: target.slice(0, depth + 1).join("/") }];
}

Deno.test("each file of lib is in a layer, and imports run one way through the layers", () => {
  assert.deepEqual(globSync("lib/*", { cwd: PROJECT }).filter((path) => !(layerOf(path) in MAY_IMPORT)), []);
  assert.ok(imports.some(({ from, to }) => layerOf(from) === "tools" && layerOf(to) === "engines"));
  const upward = imports.filter(({ from, to }) => ![layerOf(from), ...MAY_IMPORT[layerOf(from)]].includes(layerOf(to)));
  assert.deepEqual(listed(upward), []);
});

Deno.test("a toolset imports no other toolset", () => {
  const crossings = imports.filter(({ from, to }) =>
    layerOf(to) === "tools" && from.split("/")[1] !== to.split("/")[1]
  );
  assert.deepEqual(listed(crossings), []);
});

Deno.test("another layer is imported by its name in the import map", () => {
  assert.deepEqual(
    listed(imports.filter(({ from, to, name }) => layerOf(from) !== layerOf(to) && name[0] !== "#")),
    [],
  );
});

Deno.test("no reader of documents imports a writer or the typesetter", () => {
  const readers = imports.filter(({ from }) => from.startsWith("lib/engines/document/read/"));
  assert.notEqual(readers.length, 0);
  assert.deepEqual(listed(readers.filter(({ to }) => /^lib\/engines\/document\/(write|typeset)\//.test(to))), []);
});

Deno.test("no two folders import each other, directly or through others", () => {
  assert.deepEqual(cyclesIn([{ from: "a", to: "b" }, { from: "b", to: "a" }]), ["a → b → a"]);
  assert.deepEqual(cyclesIn(imports.flatMap(betweenFolders)), []);
});

Deno.test("no two files load each other, directly or through others", () => {
  assert.deepEqual(cyclesIn(imports.filter(({ isLoaded }) => isLoaded)), []);
});
