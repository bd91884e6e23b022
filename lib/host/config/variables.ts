import { existsSync } from "node:fs";
import { parseEnv } from "node:util";
import { UsageError } from "#base/errors.ts";
import { readSettingsFile } from "#sdk/settings_file.ts";

/** Looks up the `${NAME}`s of a config: in the environment, else in the user's secrets file, else in its `env_files`. */
export function variablesFrom(secretsFile: string, envFiles: string[] = []): (name: string) => string | undefined {
  let stored: Map<string, string | undefined> | undefined;
  return (name) =>
    Deno.env.get(name) ||
    (stored ??= new Map([...envFiles.flatMap(readEnvFile), ...readSecrets(secretsFile)])).get(name);
}

/** The assignments of an env file; none if it is absent. */
export function readEnvFile(file: string): [string, string | undefined][] {
  return existsSync(file) ? Object.entries(parseEnv(readSettingsFile(file))) : [];
}

/** The variables of the user's secrets file. The file is refused if anyone else can read it. */
export function readSecrets(file: string): Map<string, string | undefined> {
  if (!existsSync(file)) return new Map();
  if ((Deno.statSync(file).mode ?? 0) & 0o177) {
    throw new UsageError(`${file} is refused, because its mode is not 600`, `Run: chmod 600 ${file}`);
  }
  return new Map(readEnvFile(file));
}

/** Whether a variable's name says that its value is no secret. Any other is masked. */
export function isPublicVariable(name: string): boolean {
  return /(^|_)(HOST|HOSTNAME|PORT|USER|USERNAME|NAME|DB|REGION|BUCKET|HOME|DIR|PATH|MODEL|ENV|ACCESS_KEY_ID)$/.test(
    name,
  );
}
