import picomatch from "picomatch";
import { ToolError } from "#base/errors.ts";
import type { Sources } from "./sources.ts";

/**
 * Tests whether a path lies under a folder and fits a glob, which fails if no file does. As in `.gitignore`, a pattern
 * with no slash fits a name at any depth, and a folder brings all that it holds.
 */
export function globFilter(glob: string | undefined, folder: string, sources: Sources): (path: string) => boolean {
  const isUnder = (path: string): boolean => path.startsWith(`${folder}/`);
  if (!glob) return isUnder;
  const patterns = glob.trim().split(/\s*,\s*(?![^{]*\})/).filter(Boolean);
  const { wanted = ["**"], unwanted = [] } = Object.groupBy(
    patterns,
    (pattern) => pattern[0] === "!" ? "unwanted" : "wanted",
  );
  const [isWanted, isUnwanted] = [matcher(wanted), matcher(unwanted)];
  const fits = (path: string): boolean => {
    const short = path.slice(folder.length + 1);
    return isUnder(path) && isWanted(short) && !isUnwanted(short);
  };
  if (sources.paths.values().some(fits)) return fits;
  const remedy = sources.collection.notice ?? `Write it like "*.ts" or "src/**/*.go"`;
  throw new ToolError("not_found", `No file in ${folder} fits the glob "${glob}"`, remedy);
}

function matcher(patterns: string[]): (path: string) => boolean {
  const bare = patterns.map((pattern) => pattern.replace(/^!?(\.?\/)?|\/$/g, "")).filter(Boolean);
  const deep = bare.map((pattern) => pattern.includes("/") ? pattern : `**/${pattern}`);
  return picomatch(deep.flatMap((pattern) => [pattern, `${pattern}/**`]), { dot: true, nocase: true });
}
