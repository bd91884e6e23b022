import { basename, join, parse } from "node:path";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { formatBytes, plural } from "#base/format.ts";
import { sum } from "#base/statistics.ts";
import { type Context, defineTool, inputPath, password, requiredOutput } from "#sdk";
import { MAX_PDF_BYTES } from "#engines/pdf/open.ts";
import { describeWritten, listSome } from "../written.ts";

const MAX_FILES = 2_000;

export const mergePdf = defineTool({
  name: "merge_pdf",
  description: "Join PDFs into one, in order.",
  effect: "makes_file",
  input: {
    paths: z.array(inputPath()).min(1).max(MAX_FILES).describe("Files or folders"),
    bookmarks: z.boolean().describe("Add one per file").optional(),
    password,
    ...requiredOutput(),
  },
  positional: ["paths"],
  async run({ paths, output, bookmarks, password }, context) {
    const { files, skipped } = await filesAt(paths, output, context);
    const { merge } = await import("./assemble/merge.ts");
    const parts = files.map((path) => ({ path, password, title: bookmarks ? parse(path).name : undefined }));
    const { content, ...merged } = await merge(parts, context);
    if (skipped.length > 0) merged.warnings.push(`Left out, since they are not PDFs: ${listSome(skipped)}.`);
    return { ...await context.publish(content), ...merged };
  },
  render({ files, renamed_fields: renamed, ...data }) {
    const order = files.map(({ path, pages }) => `${basename(path)} (${pages})`);
    const twins = renamed.map(({ from, to }) => `${from} → ${to}`);
    return describeWritten(data, `Merged ${plural(files.length, "file")} into ${plural(data.page_count, "page")}`, [
      `Pages: ${listSome(order, 20)}`,
      ...twins.length > 0 ? [`Fields renamed, to keep their own values: ${listSome(twins)}`] : [],
    ]);
  },
});

/** The files to merge, with each folder's in the order of a file manager, and what else the folders hold. */
async function filesAt(
  paths: string[],
  output: string,
  { stat, list }: Context,
): Promise<{ files: string[]; skipped: string[] }> {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const files: { path: string; bytes: number }[] = [];
  const skipped: string[] = [];
  for (const path of paths) {
    const info = await stat(path);
    if (info.kind !== "folder") {
      files.push({ path, bytes: info.bytes });
      continue;
    }
    const before = files.length;
    for (const { name, kind, bytes } of (await list(path)).sort((a, b) => compare(a.name, b.name))) {
      if (name.startsWith(".") || join(path, name) === output) continue;
      if (kind === "file" && /\.pdf$/i.test(name)) files.push({ path: join(path, name), bytes });
      else skipped.push(name);
    }
    if (files.length === before) {
      throw new ToolError("not_found", `The folder ${path} holds no PDF`, "Convert other files with create_pdf first");
    }
  }
  const total = sum(files, ({ bytes }) => bytes);
  if (files.length > MAX_FILES || total > MAX_PDF_BYTES) {
    const limit = `${MAX_FILES} files and ${formatBytes(MAX_PDF_BYTES)}`;
    const happened = `${plural(files.length, "file")} of ${formatBytes(total)} in all are past the limit of ${limit}`;
    throw new ToolError("too_large", happened, "Merge fewer, or shrink them with compress_pdf first");
  }
  return { files: files.map(({ path }) => path), skipped };
}
