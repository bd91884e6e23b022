import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { type Failure, toFailure, ToolError, UsageError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import { absolutePath } from "#base/paths.ts";
import { findPlaces, type Places, secretsFile, userConfigFile } from "#base/places.ts";
import { Masker } from "#base/secrets/masker.ts";
import { type CoreConfig, coreKeys } from "#sdk/config_keys.ts";
import { schemaOf, schemasAt } from "#sdk/schema.ts";
import type { AnyToolset, KeyPath } from "#sdk/toolset.ts";
import { check } from "#sdk/validate.ts";
import { depthIn, envFilesOf, type Layer, lineOf, readLayer } from "./layer.ts";
import { proxyVariables } from "./proxy.ts";
import { isPublicVariable, variablesFrom } from "./variables.ts";

type Table = Record<string, unknown>;

// `$${NAME}` is the way to write `${NAME}` itself.
const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)\}/g;

/** The schema of the whole config. */
export function configShape(toolsets: AnyToolset[]): z.ZodRawShape {
  return Object.assign({}, coreKeys, ...toolsets.map(({ sections }) => sections));
}

/** The files that `--config`, or else TOOLBOX_CONFIG, names. */
export function namedConfigFiles({ config }: { config: string[] }): string[] {
  const named = config.length ? config : [Deno.env.get("TOOLBOX_CONFIG") ?? ""].filter(Boolean);
  return named.map((file) => absolutePath(file));
}

/** The config in force: the user's file, with each `--config` laid over it. */
export class Config {
  readonly places: Places = findPlaces();
  readonly masker: Masker = new Masker();
  /** What the files say, with variables and paths filled in. */
  readonly written: Table;
  /** The same values, validated and with defaults filled in. */
  readonly values: CoreConfig & Table;
  /** Unset `${NAME}`s, and values that are not UTF-8. They fail the calls that need them, but not the start. */
  readonly unset: { key: KeyPath; failure: Failure }[] = [];
  /**
   * The files and variables that the settings depend on. `usersCode` is true if they also depend on a user's module.
   */
  readonly consulted = { paths: new Set<string>(), variables: new Set<string>(), usersCode: false };
  #layers: Layer[];
  #shape: z.ZodRawShape;
  #secretsFile = secretsFile(this.places);
  /** One lookup for each file, so that a project's env files cannot fill in the user's own config. */
  #variables: Map<Layer, (name: string) => string | undefined>;

  constructor(toolsets: AnyToolset[], { config, userConfig }: { config: string[]; userConfig: boolean }) {
    const own = userConfigFile(this.places);
    const files = [...userConfig && existsSync(own) ? [own] : [], ...namedConfigFiles({ config })];
    for (const value of Object.values(proxyVariables())) if (value.includes("@")) this.masker.addFromUrl(value);
    this.#shape = configShape(toolsets);
    this.#layers = files.map(readLayer);
    this.consulted.paths = new Set([own, ...files, this.#secretsFile, ...this.#layers.flatMap(envFilesOf)]);
    this.#variables = new Map(
      this.#layers.map((layer) => [layer, variablesFrom(this.#secretsFile, envFilesOf(layer))]),
    );
    this.written = this.#expand(this.#layers.map(({ values }) => values).reduce(merge, {}), []) as Table;
    const result = check(this.#shape, this.written);
    if ("fault" in result) {
      const { place, problem, remedy } = result.fault;
      throw this.error(place, `the key "${place.join(".")}" ${problem}`, remedy);
    }
    this.values = result.values;
  }

  get files(): string[] {
    return this.#layers.map(({ file }) => file);
  }

  /** An error that starts with the file and line of a key. */
  error(key: KeyPath, happened: string, remedy: string): UsageError {
    return new UsageError(this.masker.text(`${this.#locate(key)}: ${happened}`), this.masker.text(remedy));
  }

  /** A key's value before its variables were filled in, and the file that sets it. */
  asWritten(key: KeyPath): { value: unknown; file: string } {
    const { file, values } = this.#layerOf(key)!;
    return { file, value: key.reduce<unknown>((table, part) => (table as Table | undefined)?.[part], values) };
  }

  #locate(key: KeyPath): string {
    const layer = this.#layerOf(key);
    return layer ? `${layer.file}:${lineOf(layer, key.slice(0, depthIn(layer.values, key)))}` : "The config";
  }

  /** The file that sets the longest prefix of a key. Of several, the last one. */
  #layerOf(key: KeyPath): Layer | undefined {
    return this.#layers.toSorted((a, b) => depthIn(a.values, key) - depthIn(b.values, key)).at(-1);
  }

  #expand(value: unknown, key: KeyPath): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.#expand(item, [...key, index]));
    if (isRecord(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, this.#expand(item, [...key, name])]),
      );
    }
    if (typeof value !== "string") return value;
    const schemas = schemasAt(schemaOf(this.#shape), key);
    const kind = schemas.find(({ path }) => path)?.path?.kind;
    const text = this.#fillVariables(value, key, kind !== undefined);
    if (schemas.some(({ secret }) => secret) && !this.unset.some((unset) => unset.key === key)) this.masker.add(text);
    if (text.includes("://")) this.masker.addFromUrl(text);
    // The decoder writes this character for a byte that is not UTF-8.
    if (text.includes("\ufffd")) {
      const remedy = `Save ${value.includes("\ufffd") ? "the file" : this.#secretsFile} as UTF-8`;
      this.#failCalls(key, `the value of "${key.join(".")}" has a letter that cannot be read`, remedy);
    }
    const isPath = text !== "" && (kind === "any" || (kind === "file" && text.includes("/")));
    return isPath ? absolutePath(text, dirname(this.#layerOf(key)!.file)) : text;
  }

  #failCalls(key: KeyPath, happened: string, remedy: string): void {
    this.unset.push({
      key,
      failure: toFailure(new ToolError("unavailable", `${this.#locate(key)}: ${happened}`, remedy)),
    });
  }

  #fillVariables(text: string, key: KeyPath, isPath: boolean): string {
    return text.replace(VARIABLE, (whole, escaped: string, name: string) => {
      if (escaped) return whole.slice(1);
      this.consulted.variables.add(name);
      const value = this.#variables.get(this.#layerOf(key)!)!(name);
      if (value === undefined) {
        this.#failCalls(key, `${whole} is not set`, `Export it, or add it to ${this.#secretsFile}`);
      } else if (value.includes("://") && !/TOKEN|SECRET|PASS|KEY/.test(name)) this.masker.addFromUrl(value);
      else if (!isPath && !isPublicVariable(name)) this.masker.add(value);
      return value ?? whole;
    });
  }
}

function merge(under: Table, over: Table): Table {
  const merged = new Map(Object.entries(under));
  for (const [key, value] of Object.entries(over)) {
    const below = merged.get(key);
    merged.set(key, isRecord(below) && isRecord(value) ? merge(below, value) : value);
  }
  return Object.fromEntries(merged);
}
