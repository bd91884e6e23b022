import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { realPath } from "./paths.ts";

/** toolbox's own folders, as real paths. */
export interface Places {
  config: string;
  data: string;
  cache: string;
}

/** The folders that the XDG variables, or their defaults, give toolbox. */
export function findPlaces(): Places {
  const place = (variable: string, usual: string): string => {
    const set = Deno.env.get(variable) ?? "";
    return realPath(join(isAbsolute(set) ? set : join(homedir(), usual), "toolbox"));
  };
  return {
    config: place("XDG_CONFIG_HOME", ".config"),
    data: place("XDG_DATA_HOME", ".local/share"),
    cache: place("XDG_CACHE_HOME", ".cache"),
  };
}

/** The user's own config file, whether or not it exists. */
export function userConfigFile({ config }: Places): string {
  return join(config, "config.toml");
}

/** The user's file of secrets, whether or not it exists. */
export function secretsFile({ config }: Places): string {
  return join(config, "secrets.env");
}

/** Whether a folder is too broad to be a default root, as `/` and the home folder are. */
export function isTooWide(folder: string): boolean {
  return folder === dirname(folder) || folder === realPath(homedir());
}

/** The git root above the working folder, else that folder; undefined from `/` or the home folder. */
export function findProject(): string | undefined {
  const start = realPath(Deno.cwd());
  for (let folder = start; !isTooWide(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return isTooWide(start) ? undefined : start;
}
