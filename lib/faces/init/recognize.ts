// Finds the sources of a project: the services of its Compose files, and the addresses in its env files.
import { parseDatabaseUrl } from "#clients/address.ts";
import type { Service } from "./compose.ts";
import type { Variable } from "./project_files.ts";

/** A source for the config. */
export interface Source {
  toolset: string;
  /** Where it was found, for a comment. */
  origin: string;
  /** The name of its service or its variable. */
  label: string;
  host: string;
  port: number;
  /** The keys that hold no secret. */
  keys: Record<string, string | undefined>;
  /** The keys that hold secrets, with their values. */
  secrets: Record<string, string | undefined>;
}

type Login = Pick<Source, "keys" | "secrets">;

interface Product {
  toolset: string;
  /** Matches the last part of an image's name. */
  image: RegExp;
  port: number;
  /** The container's port, if the service sets another. */
  ownPort?(service: Service): string | undefined;
  /** Matches the `NAME=value` of a variable that holds its address. */
  variable: RegExp;
  login(address: string, settings: Record<string, string | undefined>, command: string): Login;
}

/** The value of a flag in a command, such as "--port 6380" or "--port=6380". */
function flag(name: string, command: string): string | undefined {
  return new RegExp(`--${name}[= ]+(?:"([^"]*)"|'([^']*)'|([^\\s"']+))`).exec(command)?.slice(1).find(Boolean);
}

const PRODUCTS: Product[] = [
  {
    toolset: "postgres",
    image: /^(postgres(ql)?|postgis|pgvector|timescaledb(-ha)?|paradedb)$/,
    port: 5432,
    ownPort: ({ environment, command }) => /(?:-p +|\bport=)(\d+)/.exec(command)?.[1] ?? environment.PGPORT,
    variable: /^\w+=postgres(ql)?(\+\w+)?:\/\//,
    login(address, settings) {
      const user = settings.POSTGRES_USER || settings.POSTGRESQL_USERNAME || "postgres";
      const database = settings.POSTGRES_DB || settings.POSTGRESQL_DATABASE || user;
      const password = settings.POSTGRES_PASSWORD || settings.POSTGRESQL_PASSWORD;
      return { keys: { url: `postgres://${address}/${encodeURIComponent(database)}`, user }, secrets: { password } };
    },
  },
  {
    toolset: "queues",
    image: /^(redis(-stack(-server)?)?|valkey|dragonfly|keydb)$/,
    port: 6379,
    ownPort: ({ command }) => flag("port", command),
    variable: /^\w+=(redis|valkey)s?:\/\//,
    login(address, settings, command) {
      const given = flag("requirepass", `${command} ${settings.REDIS_ARGS ?? ""}`);
      // A command that runs in a shell may name one of the container's variables.
      const password = given?.replace(/^\$\{?(\w+)\}?$/, (_, name) => settings[name] ?? "");
      return { keys: { url: `redis://${address}` }, secrets: { password: password || settings.REDIS_PASSWORD } };
    },
  },
  {
    toolset: "s3",
    image: /^minio$/,
    port: 9000,
    ownPort: ({ command }) => flag("address", command)?.split(":").at(-1),
    variable: /^(\w+_)?(S3_ENDPOINT(_URL)?|MINIO_(ENDPOINT|URL)|AWS_ENDPOINT_URL(_S3)?)=https?:\/\//,
    login(address, settings) {
      const either = (...names: string[]): string => names.map((name) => settings[name]).find(Boolean) ?? "minioadmin";
      const secrets = {
        access_key: either("MINIO_ROOT_USER", "MINIO_ACCESS_KEY", "S3_ACCESS_KEY", "AWS_ACCESS_KEY_ID"),
        secret_key: either("MINIO_ROOT_PASSWORD", "MINIO_SECRET_KEY", "S3_SECRET_KEY", "AWS_SECRET_ACCESS_KEY"),
      };
      return { keys: { url: `http://${address}` }, secrets };
    },
  },
  {
    toolset: "prometheus",
    image: /^prometheus$/,
    port: 9090,
    ownPort: ({ command }) => flag("web\\.listen-address", command)?.split(":").at(-1),
    variable: /^PROMETHEUS_URL=https?:\/\//,
    login: (address) => ({ keys: { url: `http://${address}` }, secrets: {} }),
  },
  {
    toolset: "grafana",
    image: /^grafana(-oss|-enterprise)?$/,
    port: 3000,
    ownPort: ({ environment }) => environment.GF_SERVER_HTTP_PORT,
    variable: /^GRAFANA_URL=https?:\/\//,
    login(address, { GRAFANA_TOKEN: token, GF_SECURITY_ADMIN_USER: user, GF_SECURITY_ADMIN_PASSWORD: password }) {
      const url = `http://${address}`;
      if (token) return { keys: { url }, secrets: { token } };
      return { keys: { url, user: user || "admin" }, secrets: { password: password || "admin" } };
    },
  },
  {
    toolset: "flags",
    image: /^flipt$/,
    port: 8080,
    ownPort: ({ environment }) => environment.FLIPT_SERVER_HTTP_PORT,
    variable: /^FLIPT_URL=https?:\/\//,
    login: (address, { FLIPT_TOKEN: token }) => ({ keys: { url: `http://${address}` }, secrets: { token } }),
  },
];

/** Whether a host is this machine. */
export function isLocal(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(host);
}

/** The sources, and a remark on each service that cannot be reached from this machine. */
export function recognize(services: Service[], variables: Variable[]): { sources: Source[]; remarks: string[] } {
  const [sources, remarks]: [Source[], string[]] = [[], []];
  const settings = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  for (const product of PRODUCTS) {
    const own = services.filter((service) => isOf(product, service));
    const found = own.flatMap((service) => {
      const source = fromService(product, service);
      if (!source) {
        remarks.push(`${service.name} publishes no fixed port, so it cannot be reached. Add one under "ports".`);
      }
      return source ?? [];
    });
    for (const [name, value] of Object.entries(settings)) {
      const source = product.variable.test(`${name}=${value}`) && fromVariable(product, { name, value }, settings);
      // A service's name is an address only inside Compose's own network.
      if (!source || services.some(({ name }) => name === source.host)) continue;
      const same = found.findIndex(({ host, port }) =>
        port === source.port && (host === source.host || isLocal(host) && isLocal(source.host))
      );
      if (same < 0) found.push(source);
      // The application's own address names its database and its login, which Compose may not know.
      else if (/^(postgres|queues)$/.test(product.toolset) && found[same].origin.startsWith("Compose")) {
        found[same] = source;
      }
    }
    sources.push(...found);
  }
  return { sources, remarks };
}

function isOf({ image, toolset }: Product, service: Service): boolean {
  const name = service.image.replace(/@.*/, "").split("/").at(-1)!.replace(/:.*/, "");
  // A service that is built from a Dockerfile has no image name to identify it.
  const isBuiltPostgres = !name && "POSTGRES_PASSWORD" in service.environment &&
    service.ports.some(({ target }) => target === 5432);
  return image.test(name) || toolset === "postgres" && isBuiltPostgres;
}

function fromService({ toolset, port: usual, ownPort, login }: Product, service: Service): Source | undefined {
  const target = Number(ownPort?.(service) ?? usual);
  const reached = service.usesHostNetwork
    ? { host: "127.0.0.1", published: target }
    : service.ports.find((port) => port.target === target);
  if (!reached) return undefined;
  const { host, published: port } = reached;
  const found = login(`${host}:${port}`, service.environment, service.command);
  return { toolset, origin: `Compose service ${service.name}`, label: service.name, host, port, ...found };
}

function fromVariable(
  { toolset, port: usual, login }: Product,
  { name, value }: { name: string; value: string },
  settings: Record<string, string>,
): Source | undefined {
  const url = parseDatabaseUrl(value, { secret() {} });
  if (!url) return undefined;
  const isWeb = url.scheme.startsWith("http");
  // Postgres lets an option name the host.
  const host = url.query.get("host") ?? (url.host || "localhost");
  const port = Number(url.query.get("port") || url.port || (!isWeb ? usual : url.scheme === "https" ? 443 : 80));
  const place = { toolset, origin: `variable ${name}`, label: name.replace(/_(URL|URI|ENDPOINT).*/, ""), host, port };
  if (!isWeb) return { ...place, keys: {}, secrets: { url: value.replace(/^(postgres(ql)?)\+\w+/, "$1") } };
  const { keys, secrets } = login("", settings, "");
  const address = url.password ? { secrets: { ...secrets, url: value } } : { secrets };
  return { ...place, keys: { ...keys, url: url.password ? undefined : value }, ...address };
}
