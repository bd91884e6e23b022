import { relative } from "node:path";
import { plural } from "#base/format.ts";
import { chunkBy } from "#base/lists.ts";
import { type Context, defineTool, inputTree, offset } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import type { FolderMap } from "./folder_map.ts";
import type { OutlineSymbol } from "./outline.ts";
import { needs, type Settings, withSources } from "./settings.ts";

type Outline = { path: string } & (FolderMap | { symbols: OutlineSymbol[]; notice?: string });

export const codeOutline = defineTool({
  name: "code_outline",
  description: "List a source file's symbols with signatures, nesting and lines. For a folder, map its most used " +
    "symbols: call it first in an unknown repository.",
  effect: "reads",
  input: { path: inputTree("Default: the project").optional(), offset },
  positional: ["path"],
  paged: "symbols",
  needs,
  async run({ path, offset }, context: Context<Settings>): Promise<Outline> {
    if (path && (await context.stat(path)).kind !== "folder") {
      const { symbols, notice } = await (await import("./outline.ts")).outlineFile(path, context);
      return { path, symbols: symbols.slice(offset), notice };
    }
    const { mapFolder } = await import("./folder_map.ts");
    return withSources(path, context, (sources, folder) => (
      { path: folder, ...mapFolder(sources, folder, context.maxChars) }
    ));
  },
  render: (data) => withNotice("files" in data ? mapLines(data) : fileLines(data.symbols), data),
});

/** A line for each symbol. Fields that follow each other share one, by their names. */
function fileLines(symbols: OutlineSymbol[]): string[] {
  if (symbols.length === 0) return ["No symbols."];
  const runs = chunkBy(
    symbols,
    ({ kind, parent }, [first]) => kind === "field" && first.kind === kind && first.parent === parent,
  );
  return runs.map((run) =>
    lineOf(
      run[0].kind === "field"
        ? { ...run[0], end_line: run.at(-1)!.end_line, signature: `fields: ${run.map(({ name }) => name).join(", ")}` }
        : run[0],
    )
  );
}

function mapLines({ path, files, source_files, left_out }: FolderMap & { path: string }): (string | false)[] {
  if (source_files === 0) return [`${path} has no file in a language that can be parsed. Try code_search.`];
  return [
    `${path}: ${plural(source_files, "source file")}. Most used first; (n) other files use a symbol.`,
    ...files.flatMap((file) => [relative(path, file.path), ...file.symbols.map(lineOf)]),
    left_out > 0 && `[Left out: ${plural(left_out, "less used symbol")}. Outline a subfolder or a file for more]`,
  ];
}

function lineOf({ start_line, end_line, depth, signature, referring_files }: OutlineSymbol): string {
  const lines = end_line > start_line ? `${start_line}-${end_line}` : start_line;
  return `${" ".repeat(depth)}${lines} ${signature}${referring_files ? ` (${referring_files})` : ""}`;
}
