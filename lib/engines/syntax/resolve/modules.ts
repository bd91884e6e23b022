import { dirname, join } from "node:path";
import type { Codebase, SourceFile } from "./codebase.ts";
import { Packages } from "./packages.ts";

/** What an import names: a file or a folder of the project, something outside it, or something that cannot be told. */
export type Location = { is: "module"; path: string } | { is: "external" } | { is: "unknown" };

/** Finds modules in the languages that import by path: JavaScript, Python and Go. */
export class Modules {
  #packages: Packages | undefined;
  #knownFolders: Map<string, string[]> | undefined;
  #knownGoModules: [name: string, folder: string][] | undefined;
  #pythonStems = new Map<string, string[]>();

  constructor(private codebase: Codebase) {}

  get #filesByFolder(): Map<string, string[]> {
    return this.#knownFolders ??= Map.groupBy(this.codebase.paths, (path) => path.slice(0, path.lastIndexOf("/")));
  }

  /** Each Go module's name and folder, longest name first. */
  get #goModules(): [name: string, folder: string][] {
    return this.#knownGoModules ??= [...this.codebase.paths].flatMap((path): [string, string][] => {
      const name = path.endsWith("/go.mod") && /^module\s+"?([^\s"]+)/m.exec(this.codebase.textOf(path))?.[1];
      return name ? [[name, dirname(path)]] : [];
    }).sort(([a], [b]) => b.length - a.length);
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
    // The search path is not known, and the nearest module is the likeliest.
    const [nearest] = this.#stemsOf(tail).toSorted((a, b) =>
      sharedLength(b, importer) - sharedLength(a, importer) || a.length - b.length
    );
    const path = nearest && this.pythonModuleAt(nearest);
    return path ? { is: "module", path } : { is: "external" };
  }

  /** Where a Python module such as `a/b` lies, less any extension. Any folder that is no package may be searched. */
  #stemsOf(module: string): string[] {
    let stems = this.#pythonStems.get(module);
    if (stems) return stems;
    const { paths } = this.codebase;
    const [ending, source, stub] = [`/${module}`, `/${module}.py`, `/${module}.pyi`];
    const files = [...paths].filter((path) => path.endsWith(source) || path.endsWith(stub));
    const folders = [...this.#filesByFolder.keys()]
      .filter((folder) => folder.endsWith(ending) && this.filesIn(folder).some((path) => /\.pyi?$/.test(path)));
    stems = [...files.map((path) => path.replace(/\.pyi?$/, "")), ...folders]
      .filter((stem) => !paths.has(`${stem.slice(0, -module.length)}__init__.py`));
    this.#pythonStems.set(module, stems);
    return stems;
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
