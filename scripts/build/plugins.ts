// How the bundle finds the layers, and what it leaves out so that the server starts sooner and smaller.
import { isBuiltin } from "node:module";
import { fileURLToPath } from "node:url";
import type { Plugin } from "esbuild";

/** Resolves the layers' names, such as "#base/errors.ts", by the import map in deno.json. */
export const layerNames: Plugin = {
  name: "layers",
  setup(build) {
    build.onResolve(
      { filter: /^#/ },
      ({ path, importer }) =>
        importer.includes("/node_modules/") ? undefined : { path: fileURLToPath(import.meta.resolve(path)) },
    );
  },
};

/**
 * Takes Node's own modules as `require` would. An `import` of one loads every part of it that Deno would load on demand,
 * and the CommonJS libraries in the bundle have no `require` of their own.
 */
export const builtInsOnDemand: Plugin = {
  name: "built-ins",
  setup(build) {
    build.onResolve({ filter: /^(node:)?[\w/]+$/ }, ({ path, kind }) => {
      if (!isBuiltin(path)) return undefined;
      const name = path.replace(/^(node:)?/, "node:");
      // A dynamic import of a CommonJS module would have no named exports.
      return kind === "dynamic-import" ? { path: name, external: true } : { path: name, namespace: "built-in" };
    });
    build.onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => (
      { contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});` }
    ));
  },
};

/** Commander loads Node's process spawner for subcommands that are programs, of which toolbox has none. */
export const commanderWithoutPrograms: Plugin = {
  name: "commander",
  setup(build) {
    build.onResolve(
      { filter: /^node:child_process$/ },
      ({ path, importer }) => importer.includes("/commander/") ? { path, namespace: "unused" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export default {};" }));
  },
};

/**
 * Leaves out the SDK's JSON Schema compiler. toolbox never uses it, and it is a fifth of the code that loads at the
 * start.
 */
export const sdkWithoutValidator: Plugin = {
  name: "sdk-shims",
  setup(build) {
    build.onResolve(
      { filter: /^@modelcontextprotocol\/server\/_shims$/ },
      ({ path }) => ({ path, namespace: "shims" }),
    );
    build.onLoad({ filter: /./, namespace: "shims" }, () => (
      { contents: "export const process = globalThis.process; export class DefaultJsonSchemaValidator {}" }
    ));
  },
};

/** libpg-query looks for its wasm beside its code as it is imported, and logs the failure. toolbox hands it the bytes. */
export const pgQueryWithoutAutoload: Plugin = {
  name: "libpg-query",
  setup(build) {
    build.onLoad({ filter: /libpg-query\/wasm\/index\.js$/ }, async ({ path }) => (
      { contents: (await Deno.readTextFile(path)).replace(/^instantiate\(\);$/m, "") }
    ));
  },
};
