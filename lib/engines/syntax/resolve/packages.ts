// Finds the module that a JavaScript or TypeScript import names, by the project's manifests.

import { isBuiltin } from "node:module";
import { basename, dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import type { Codebase } from "./codebase.ts";

/** A rule such as `"@/*": "./src/*"`, which holds under a folder. */
interface Alias {
  folder: string;
  prefix: string;
  target: string;
}

const MANIFEST = /^(package|deno|[tj]sconfig(\.[\w-]+)?)\.jsonc?$/;
const EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".d.ts", ".js", ".jsx", ".mjs", ".cjs"];
const DEPENDENCY_LISTS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

export class Packages {
  #aliases: Alias[] = [];
  #dependencies = new Set<string>();

  constructor(private codebase: Codebase) {
    for (const path of codebase.paths) if (MANIFEST.test(basename(path))) this.#readManifest(path);
    // The nearest manifest decides, and then the longest prefix.
    this.#aliases.sort((a, b) => b.folder.length - a.folder.length || b.prefix.length - a.prefix.length);
  }

  /** The file that a specifier names, if it is in the project. */
  find(specifier: string, importer: string): string | undefined {
    if (/^\.\.?(\/|$)/.test(specifier)) return this.#fileAt(join(dirname(importer), specifier));
    for (const { folder, prefix, target } of this.#aliases) {
      const fits = prefix === specifier || /(^|\W)$/.test(prefix) && specifier.startsWith(prefix);
      const file = fits && importer.startsWith(`${folder}/`) && this.#fileAt(target + specifier.slice(prefix.length));
      if (file) return file;
    }
  }

  /** Whether a specifier surely names code outside the project, and not an alias that only a bundler knows. */
  isExternal(specifier: string): boolean {
    const name = /^(@[^/]+\/)?[^/]*/.exec(specifier)![0];
    return isBuiltin(specifier) || /^(npm|jsr|node|bun|https?):/.test(specifier) || this.#dependencies.has(name);
  }

  /** Source is imported without its extension, or by that of the file that it compiles to. */
  #fileAt(path: string): string | undefined {
    const stems = [path.replace(/\.[cm]?jsx?$|\/$/, ""), join(path, "index"), join(path, "mod")];
    return [path, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))]
      .find((file) => this.codebase.paths.has(file));
  }

  #readManifest(path: string): void {
    const folder = dirname(path);
    const manifest = parse(this.codebase.textOf(path)) ?? {};
    const { name, imports, compilerOptions } = manifest;
    const { baseUrl, paths } = compilerOptions ?? {};
    const base = join(folder, typeof baseUrl === "string" ? baseUrl : ".");
    const add = (pattern: string, target: string, under = folder): void => {
      this.#aliases.push({ folder: under, prefix: pattern.replace(/\*.*/, ""), target: target.replace(/\*.*/, "") });
    };
    for (const [pattern, targets] of Object.entries({ ...imports, ...paths })) {
      for (const target of [targets].flat().filter((one) => typeof one === "string")) {
        if (/^\w+:/.test(target)) this.#dependencies.add(pattern);
        else add(pattern, join(base, target));
      }
    }
    if (baseUrl) add("", `${base}/`);
    for (const list of DEPENDENCY_LISTS) {
      for (const [dependency, version] of Object.entries(manifest[list] ?? {})) {
        if (!/^(workspace:|file:|link:|\*$)/.test(String(version))) this.#dependencies.add(dependency);
      }
    }
    if (typeof name !== "string") return;
    // A package of a workspace is imported by its name, from anywhere.
    for (const source of ["src", "lib", "."].map((inside) => join(folder, inside))) {
      add(name, source, this.codebase.root);
      add(`${name}/`, `${source}/`, this.codebase.root);
    }
  }
}
