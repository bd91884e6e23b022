import { ToolError } from "#base/errors.ts";
import { fileError } from "#base/paths.ts";
import type { FileInfo } from "./tool.ts";

/** A file under the name that the caller knows, and the real path that was checked. */
export interface Admitted {
  path: string;
  real: string;
}

/** The kind, size and time of a file. */
export function statFile({ path, real }: Admitted): FileInfo {
  try {
    const { isFile, isDirectory, size, mtime } = Deno.statSync(real);
    return { kind: isFile ? "file" : isDirectory ? "folder" : "other", bytes: size, modified: mtime?.getTime() ?? 0 };
  } catch (error) {
    throw fileError(error, path);
  }
}

/** Refuses a file of the wrong kind. A pipe, for example, would block the process that opens it. */
export function requireKind(file: Admitted, wanted: "file" | "folder"): FileInfo {
  const info = statFile(file);
  if (info.kind === wanted) return info;
  const found = info.kind === "other" ? "a pipe, socket or device" : `a ${info.kind}`;
  throw new ToolError("invalid_input", `${file.path} is ${found}, not a ${wanted}`, `Give the path of a ${wanted}`);
}
