import { basename, dirname, join } from "node:path";
import type { Codebase, SourceFile } from "./codebase.ts";
import { Packages } from "./packages.ts";

/** What an import names: a file or a folder of the project, something outside it, or something that cannot be told. */
export type Location = { is: "module"; path: string } | { is: "external" } | { is: "unknown" };

/** Finds modules in the languages that import by path: JavaScript, Python and Go. */
export class Modules {
  #packages: Packages | undefined;
  #filesByFolder = new Map<string, string[]>();
  /** Each Python module by its file's name without the extension, and each folder of them by its name. */
  #pythonByName = new Map<string, Set<string>>();
  /** Each Go module's name and folder, longest name first. */
  #goModules: [name: string, folder: string][] = [];

  constructor(private codebase: Codebase) {
    for (const path of codebase.paths) {
      const folder = dirname(path);
      if (!this.#filesByFolder.has(folder)) this.#filesByFolder.set(folder, []);
      this.#filesByFolder.get(folder)!.push(path);
      if (/\.pyi?$/.test(path)) {
        for (const module of [path.replace(/\.pyi?$/, ""), folder]) {
          this.#pythonByName.set(basename(module), (this.#pythonByName.get(basename(module)) ?? new Set()).add(module));
        }
      }
      const name = path.endsWith("/go.mod") && /^module\s+"?([^\s"]+)/m.exec(codebase.textOf(path))?.[1];
      if (name) this.#goModules.push([name, folder]);
    }
    this.#goModules.sort(([a], [b]) => b.length - a.length);
  }

  filesIn(folder: string): string[] {
    return this.#filesByFolder.get(folder) ?? [];
  }

  locate(module: string, importer: SourceFile): Location {
    if (importer.family === "python") return this.#locatePython(module, importer.path);
    if (importer.family === "go") return this.#locateGo(module);
    const packages = this.#packages ??= new Packages(this.codebase);
    const path = packages.find(module, importer.path);
    return path ? { is: "module", path } : { is: packages.isExternal(module) ? "external" : "unknown" };
  }

  /** The Python module at a path that has no extension: a file, a package's `__init__`, or a bare folder. */
  pythonModuleAt(stem: string): string | undefined {
    const files = [`${stem}/__init__.py`, `${stem}.py`, `${stem}/__init__.pyi`, `${stem}.pyi`];
    return files.find((file) => this.codebase.paths.has(file)) ?? (this.#filesByFolder.has(stem) ? stem : undefined);
  }

  #locatePython(module: string, importer: string): Location {
    const dots = /^\.*/.exec(module)![0].length;
    const tail = module.slice(dots).replaceAll(".", "/");
    if (dots > 0) {
      const path = this.pythonModuleAt(join(importer, ...Array(dots).fill(".."), tail));
      return path ? { is: "module", path } : { is: "unknown" };
    }
    // The search path is not known. Any folder that is no package may be on it, and the nearest is the likeliest.
    const stems = [...this.#pythonByName.get(basename(tail)) ?? []].filter((stem) =>
      stem.endsWith(`/${tail}`) && !this.codebase.paths.has(`${stem.slice(0, -tail.length)}__init__.py`)
    );
    const [nearest] = stems.sort((a, b) =>
      sharedLength(b, importer) - sharedLength(a, importer) || a.length - b.length
    );
    const path = nearest && this.pythonModuleAt(nearest);
    return path ? { is: "module", path } : { is: "external" };
  }

  #locateGo(module: string): Location {
    const [name, folder] = this.#goModules.find(([name]) => `${module}/`.startsWith(`${name}/`)) ?? [];
    if (name) return { is: "module", path: folder + module.slice(name.length) };
    if (this.#goModules.length > 0) return { is: "external" };
    // The folder lies below its go.mod, so only the end of the import's path can be compared.
    const above = dirname(this.codebase.root).length;
    const path = [...this.#filesByFolder.keys()].find((folder) => `/${module}`.endsWith(folder.slice(above)));
    if (path) return { is: "module", path };
    return { is: /^[^/]*\./.test(module) ? "unknown" : "external" };
  }
}

function sharedLength(first: string, second: string): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return first.lastIndexOf("/", length - 1);
}
