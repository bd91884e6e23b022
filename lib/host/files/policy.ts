import { ToolError } from "#base/errors.ts";
import { isInside, realPath } from "#base/paths.ts";
import { isSecretPath, secretRefusal } from "#base/secrets/files.ts";

/** Which files a caller may name. All are real paths. */
export interface PathPolicy {
  roots: string[];
  /** Folders that may be read, but not written. */
  readRoots: string[];
  /** toolbox's own config and state. */
  own: string[];
}

const MAX_PATH_LENGTH = 4_096;

/** The real path behind an absolute one, if the policy allows this use of it. */
export function admit(path: string, use: "read" | "write", policy: PathPolicy): string {
  if (path.length > MAX_PATH_LENGTH) {
    throw new ToolError("invalid_input", `A path is longer than ${MAX_PATH_LENGTH} characters`, "Give a file's path");
  }
  const real = realPath(path);
  if (isSecretPath(path, policy.own) || isSecretPath(real, policy.own)) throw secretRefusal(path);
  const roots = use === "read" ? [...policy.roots, ...policy.readRoots] : policy.roots;
  if (roots.some((root) => isInside(real, root))) return real;
  const allowed = `the folders that tools may ${use === "read" ? "read" : "write to"} (${roots.join(", ") || "none"})`;
  throw new ToolError(
    "denied",
    `${path} ${real === path ? "is" : "leads"} outside ${allowed}`,
    "Use a path inside one, or start toolbox with --root DIR",
  );
}
