import { existsSync } from "node:fs";
import { basename } from "node:path";
import { ToolError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import { suggest } from "#base/nearest.ts";
import { absolutePath, isInside, realPath } from "#base/paths.ts";
import { findPlaces } from "#base/places.ts";
import type { HostService } from "#sdk";
import { chosenApps, type Settings } from "./apps.ts";
import { variablesNeededBy } from "./scan.ts";
import { readEnvText } from "./variables.ts";

const ENV_FILE = /^\.?env($|\.)|\.env$/i;

/**
 * Reads a file for `env_diff`. As a path argument it would be refused, because env files are secret. For `{ app }`, it
 * searches that app's code, which the sandbox may not read.
 */
export function hostService(settings: Settings): HostService {
  const { apps, project, roots, commandLine } = settings;
  const named = apps.flatMap(({ files, example }) => [...files, example]);
  return {
    answer(request) {
      if (isRecord(request)) return variablesNeededBy(chosenApps(settings, String(request.app))[0], settings);
      const typed = String(request);
      const path = absolutePath(typed, commandLine ? undefined : project ?? roots[0]);
      const real = realPath(path);
      const isEnvFile = ENV_FILE.test(basename(real)) && !isInside(real, findPlaces().config);
      const isAllowed = commandLine || named.includes(real) ||
        (isEnvFile && roots.some((root) => isInside(real, root)));
      if (!/[/.]/.test(typed) && !(isAllowed && existsSync(real))) {
        throw new ToolError(
          "not_found",
          `There is no app or file "${typed}"`,
          suggest(typed, apps.map(({ name }) => name)),
        );
      }
      if (isAllowed) return { path, text: readEnvText(real) };
      throw new ToolError(
        "denied",
        `${path} is not an env file under the roots`,
        "Name it under [env.NAME], or pass --root",
      );
    },
  };
}
