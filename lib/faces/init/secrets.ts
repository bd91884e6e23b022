// How the config refers to each secret without holding it.
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseEnv } from "node:util";
import { ToolError } from "#base/errors.ts";
import { type Places, secretsFile } from "#base/places.ts";
import { isSecretName } from "#base/secrets/names.ts";
import { readSecrets, variablesFrom } from "#host/config/variables.ts";
import { replaceFile } from "#host/files/replace.ts";
import type { Variable } from "./project_files.ts";

/** The secrets of one project: those in its own env files, and those that go to the user's secrets file. */
export class Secrets {
  /** The env files that the references lead to. */
  readonly envFiles: string[] = [];
  readonly file: string;
  #stored: Map<string, string | undefined>;
  #added = new Map<string, string>();
  #prefix: string;

  constructor(project: string, private variables: Variable[], places: Places) {
    this.file = secretsFile(places);
    this.#stored = readSecrets(this.file);
    // Two projects may have one name, and one must not get the other's secrets.
    this.#prefix = `${basename(project).replace(/^\d/, "P$&")}_${hash("sha256", project).slice(0, 4)}`;
  }

  /** The names that `save` will write. */
  get added(): string[] {
    return [...this.#added.keys()];
  }

  /** A `${NAME}` that gives this value: one of the project's env files, or else a new one named by `words`. */
  refer(value: string, words: string[]): string {
    const own = this.variables.find((variable) => variable.value === value && this.#gives(variable, words.at(-1)!));
    if (own && !this.envFiles.includes(own.file)) this.envFiles.push(own.file);
    const name = own?.name ?? this.#nameOf(words);
    if (!own && this.#stored.get(name) !== value) this.#added.set(name, value);
    return `\${${name}}`;
  }

  /** The value that an earlier run kept under these words. */
  stored(words: string[]): string | undefined {
    return this.#added.get(this.#nameOf(words)) ?? this.#stored.get(this.#nameOf(words));
  }

  /** Adds the new values to the secrets file, in place of any old lines of the same names. */
  async save(): Promise<void> {
    const changed = [...this.#added].filter(([name, value]) => this.#stored.get(name) !== value);
    if (changed.length === 0) return;
    const lines = existsSync(this.file) ? readFileSync(this.file, "utf8").trimEnd().split("\n") : [];
    const kept = lines.filter((line) => !changed.some(([name]) => line.startsWith(`${name}=`)));
    await replaceFile(
      this.file,
      [...kept, ...changed.map(([name, value]) => lineOf(name, value)), ""].join("\n"),
      0o600,
    );
    this.#stored = readSecrets(this.file);
  }

  /** Whether the config would get this variable's value by its name, and would mask it. */
  #gives({ name, value, file }: Variable, key: string): boolean {
    const isFitting = key === "url" || key === "access_key" || isSecretName(name);
    const isRepeated = this.variables.some((other) => other.name === name && other.value !== value);
    return isFitting && !isRepeated && /^[A-Za-z_]\w*$/.test(name) && variablesFrom(this.file, [file])(name) === value;
  }

  #nameOf(words: string[]): string {
    // A name that ends in ACCESS_KEY_ID is not masked, and a login's name may be an ordinary word.
    return [this.#prefix, ...words].join("_").replace(/\W+/g, "_").toUpperCase().replace(/ACCESS_KEY$/, "$&_ID");
  }
}

function lineOf(name: string, value: string): string {
  const line = ["'", '"', "`"].map((quote) => `${name}=${quote}${value}${quote}`).find((line) => {
    const parsed = Object.entries(parseEnv(line));
    return !line.includes("\n") && parsed.length === 1 && parsed[0][1] === value;
  });
  if (line) return line;
  throw new ToolError(
    "invalid_input",
    `The value for ${name} cannot be written in an env file`,
    "Use one with fewer quotes",
  );
}
