import { realpathSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "#sdk/toolset.ts";

/** The real paths of the machine's font folders, which a sandbox that typesets must be granted. */
export function fontFoldersOf(host: Host): string[] {
  const home = host.env("HOME");
  const shared = ["/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"];
  const personal = home ? [".local/share/fonts", ".fonts", "Library/Fonts"].map((folder) => join(home, folder)) : [];
  return [...shared, ...personal].flatMap((folder) => {
    try {
      return [realpathSync(folder)];
    } catch {
      return [];
    }
  });
}
