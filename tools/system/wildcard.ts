/** Splits a backup's path into the folder above its first wildcard, and the segments from there on. */
export function splitAtWildcard(path: string): { base: string; patterns: string[] } {
  const segments = path.split("/");
  const first = segments.findIndex((segment) => /[*?[{]/.test(segment));
  return first < 0
    ? { base: path, patterns: [] }
    : { base: segments.slice(0, first).join("/") || "/", patterns: segments.slice(first) };
}
