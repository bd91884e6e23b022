// What the TypeScript compiler says of a project.
import { globSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export class Compiler {
  #ts;
  #service;
  #files: string[];

  constructor(nodeModules: string, folder: string) {
    const ts = this.#ts = createRequire(import.meta.url)(join(nodeModules, "typescript"));
    this.#files = globSync("**/*.{ts,tsx}", { cwd: folder }).sort().map((file) => join(folder, file));
    const options = { target: 99, module: 99, moduleResolution: 100, jsx: 1, strict: true, types: [] };
    this.#service = ts.createLanguageService({
      ...ts.sys,
      useCaseSensitiveFileNames: () => true,
      getScriptFileNames: () => this.#files,
      getScriptVersion: () => "1",
      getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(readFileSync(file, "utf8")),
      getCompilationSettings: () => options,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
    });
  }

  /** Every named function, method and type. */
  declarations() {
    const ts = this.#ts;
    const kinds = ["FunctionDeclaration", "MethodDeclaration", "GetAccessor", "SetAccessor", "ClassDeclaration"]
      .concat("InterfaceDeclaration", "TypeAliasDeclaration", "EnumDeclaration").map((name) => ts.SyntaxKind[name]);
    const found = [];
    const visit = (node) => {
      const isFunctionVariable = ts.isVariableDeclaration(node) && node.initializer &&
        ts.isFunctionLike(node.initializer);
      const isSignature = ts.isMethodSignature(node) && ts.isInterfaceDeclaration(node.parent);
      if ((kinds.includes(node.kind) || isFunctionVariable || isSignature) && node.name && ts.isIdentifier(node.name)) {
        const source = node.getSourceFile();
        const isMember = ts.isClassDeclaration(node.parent) || ts.isInterfaceDeclaration(node.parent);
        found.push({
          path: source.fileName,
          name: node.name.text,
          line: this.#lineAt(source.fileName, node.getStart()),
          offset: node.name.getStart(),
          holder: isMember ? node.parent.name?.text : undefined,
          isTopLevel: (isFunctionVariable ? node.parent.parent : node).parent === source,
        });
      }
      ts.forEachChild(node, visit);
    };
    const program = this.#service.getProgram();
    // This gives each node its parent.
    program.getTypeChecker();
    for (const file of this.#files) visit(program.getSourceFile(file));
    return found;
  }

  /** `path:line` of each line that "find all references" gives for a declaration, but for those in comments. */
  references({ path, offset }) {
    const program = this.#service.getProgram();
    const entries = (this.#service.findReferences(path, offset) ?? []).flatMap(({ references }) => references)
      .filter(({ fileName }) => this.#files.includes(fileName))
      .filter(({ fileName, textSpan }) => !this.#ts.isInComment(program.getSourceFile(fileName), textSpan.start));
    return new Set(entries.map(({ fileName, textSpan }) => `${fileName}:${this.#lineAt(fileName, textSpan.start)}`));
  }

  #lineAt(path: string, offset: number) {
    return this.#service.getProgram().getSourceFile(path).getLineAndCharacterOfPosition(offset).line + 1;
  }
}
