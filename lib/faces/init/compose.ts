// Reads a project's Compose files as data. Nothing in them is run.
import { dirname, join, resolve } from "node:path";
import { isMap, parseDocument } from "yaml";
import { messageOf, ToolError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import { readSettingsFile } from "#sdk/settings_file.ts";
import { interpolate, type Lookup } from "./interpolation.ts";
import { isProjectFile, type Variable, variablesIn } from "./project_files.ts";

/** A service of the project, once all of its files are laid over each other. */
export interface Service {
  name: string;
  image: string;
  command: string;
  environment: Record<string, string>;
  /** The variables of its `env_file`s. */
  variables: Variable[];
  ports: Port[];
  usesHostNetwork: boolean;
}

/** A container's port, and where this machine reaches it. */
export interface Port {
  target: number;
  host: string;
  published: number;
}

type Fields = Record<string, unknown>;
type Services = Map<string, Fields>;

interface Reading {
  project: string;
  lookup: Lookup;
  /** How many files have been read, which bounds a loop of includes. */
  count: number;
}

const NAMES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const MAX_FILES = 100;
/** Stands in a service's fields for the keys that replace what earlier files say, as `!override` and `!reset` ask. */
const REPLACES = "x-replaces";
const SHORT_PORT = /^(?:(\[[^\]]+\]|[^:]+):)?(\d+)(?:-\d+)?:(\d+)(?:-(\d+))?(?:\/tcp)?$/;

/** The Compose files that `docker compose` would read here, and their services. */
export function readCompose(project: string): { files: string[]; services: Service[] } {
  const own = variablesIn([join(project, ".env")], project);
  const lookup: Lookup = (name) => Deno.env.get(name) ?? own.findLast((variable) => variable.name === name)?.value;
  const files = filesOf(project, lookup("COMPOSE_FILE"));
  const reading = { project, lookup, count: 0 };
  const services = files.map((file) => servicesIn(file, reading)).reduce(layOver, new Map());
  return { files, services: [...services].map(([name, fields]) => serviceOf(name, fields, reading)) };
}

function filesOf(project: string, named: string | undefined): string[] {
  const existing = (names: string[]): string[] =>
    names.map((name) => resolve(project, name)).filter((file) => isProjectFile(file, project));
  if (named) return existing(named.split(":"));
  const [main] = existing(NAMES);
  return main ? [main, ...existing(NAMES.map((name) => name.replace(".y", ".override.y"))).slice(0, 1)] : [];
}

function servicesIn(file: string, reading: Reading): Services {
  if (!isProjectFile(file, reading.project)) return new Map();
  if (++reading.count > MAX_FILES) {
    throw new ToolError(
      "too_large",
      `${file} leads to more than ${MAX_FILES} Compose files`,
      "Look for a loop of includes",
    );
  }
  const { include, services } = parse(file, reading.lookup);
  const near = (name: unknown): string => resolve(dirname(file), String(name));
  const included = listOf(include).flatMap((entry) => listOf(isRecord(entry) ? entry.path : entry))
    .map((name) => servicesIn(near(name), reading));
  const own: Services = new Map();
  for (const [name, fields] of Object.entries(isRecord(services) ? services : {})) {
    if (!isRecord(fields)) continue;
    const envFiles = listOf(fields.env_file).map((entry) => near(isRecord(entry) ? entry.path : entry));
    own.set(name, {
      ...fields,
      environment: tableOf(fields.environment),
      env_file: envFiles,
      ports: listOf(fields.ports),
    });
  }
  for (const [name, fields] of own) {
    const { file: other, service = fields.extends } = isRecord(fields.extends) ? fields.extends : {};
    const base = (other ? servicesIn(near(other), reading) : own).get(String(service));
    if (base) own.set(name, merged(base, fields));
  }
  return [...included, own].reduce(layOver, new Map());
}

function parse(file: string, lookup: Lookup): Fields {
  const document = parseDocument(readSettingsFile(file), { merge: true, prettyErrors: false, logLevel: "silent" });
  try {
    if (document.errors.length > 0) throw document.errors[0];
    const services = document.get("services");
    for (const { value: service } of isMap(services) ? services.items : []) {
      if (!isMap(service)) continue;
      const tagged = service.items.filter(({ value }) =>
        /^!(reset|override)$/.test((value as { tag?: string })?.tag ?? "")
      );
      service.set(REPLACES, tagged.map(({ key }) => String(key)));
    }
    const fill = (_key: unknown, value: unknown): unknown =>
      typeof value === "string" ? interpolate(value, lookup) : value;
    return JSON.parse(JSON.stringify(document.toJS() ?? {}), fill);
  } catch (error) {
    throw new ToolError("invalid_input", `${file} cannot be read as YAML: ${messageOf(error)}`, "Fix it");
  }
}

function layOver(under: Services, over: Services): Services {
  return new Map([
    ...under,
    ...[...over].map(([name, fields]) => [name, merged(under.get(name) ?? {}, fields)] as const),
  ]);
}

function merged(base: Fields, over: Fields): Fields {
  const under = Object.fromEntries(Object.entries(base).filter(([key]) => !listOf(over[REPLACES]).includes(key)));
  return {
    ...under,
    ...over,
    environment: { ...tableOf(under.environment), ...tableOf(over.environment) },
    env_file: [...listOf(under.env_file), ...listOf(over.env_file)],
    // The ports of the later file come first, because a developer adds those for local use.
    ports: [...listOf(over.ports), ...listOf(under.ports)],
  };
}

function serviceOf(name: string, fields: Fields, { project, lookup }: Reading): Service {
  const variables = variablesIn(listOf(fields.env_file).map(String), project);
  const own = Object.entries(tableOf(fields.environment)).flatMap(([key, value]) => {
    // A name with no value takes its value from the environment.
    const text = value ?? lookup(key);
    return text === undefined ? [] : [[key, String(text)]];
  });
  return {
    name,
    image: String(fields.image ?? ""),
    command: [fields.entrypoint, fields.command].flatMap(listOf).join(" "),
    environment: Object.fromEntries([...variables.map(({ name, value }) => [name, value]), ...own]),
    variables,
    ports: listOf(fields.ports).flatMap(portsOf),
    usesHostNetwork: fields.network_mode === "host",
  };
}

/** A port with no number on the host gets a new one at each start, so it cannot go in a config. */
function portsOf(entry: unknown): Port[] {
  const { host_ip = "", published, target, protocol = "tcp" } = isRecord(entry) ? entry : {};
  const short = isRecord(entry) ? `${host_ip && `[${host_ip}]:`}${published}:${target}/${protocol}` : String(entry);
  const [, address = "", first, start, end = start] = SHORT_PORT.exec(short) ?? [];
  if (!first) return [];
  const bare = address.replace(/^\[|\]$/g, "");
  const host = /^(0\.0\.0\.0|::|)$/.test(bare) ? "127.0.0.1" : bare.includes(":") ? `[${bare}]` : bare;
  const count = Math.min(Number(end) - Number(start) + 1, 2 ** 16);
  return Array.from(
    { length: count },
    (_, at) => ({ host, target: Number(start) + at, published: Number(first) + at }),
  );
}

function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

/** Compose takes variables as a table, or as a list of NAME=value. */
function tableOf(value: unknown): Fields {
  return isRecord(value) ? value : Object.fromEntries(listOf(value).map((entry) => String(entry).split(/=(.*)/s, 2)));
}
