import { commonFolder } from "#base/paths.ts";
import type { View } from "#sdk/tool.ts";

/** Renders a result for a person at a shell, or compactly for an agent. */
export function renderInView(render: (view: View) => string, isCompact: boolean): string {
  const paths: string[] = [];
  const text = render({
    isCompact,
    path(path) {
      if (path.startsWith("/")) paths.push(path);
      return path;
    },
  });
  const folder = isCompact && paths.length > 1 ? commonFolder(paths) : "/";
  if (folder === "/") return text;
  const shortened = (path: string): string => path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
  return `In ${folder}/\n${render({ isCompact, path: shortened })}`;
}
