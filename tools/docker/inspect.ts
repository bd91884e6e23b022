import { shorten } from "#base/format.ts";
import { toSecond } from "#base/format_time.ts";
import { MARK } from "#base/secrets/marks.ts";
import { unlessRefused } from "#clients/http/mod.ts";
import type { Docker } from "./api.ts";
import { COMPOSE, type Container, findContainer, hasFailed, healthOf, portsOf } from "./containers.ts";
import { readLog } from "./logs.ts";
import { reasonFor } from "./reason.ts";
import { maskerFor, variablesOf } from "./secrets.ts";
import { type Usage, usageOf } from "./usage.ts";

/** What `docker_inspect` returns. */
export interface Inspection {
  name: string;
  id: string;
  ok: boolean;
  state: string;
  health?: string;
  reason?: string;
  exit_code?: number;
  oom_killed: boolean;
  started?: string;
  finished?: string;
  restarts: number;
  restart_policy: string;
  image: string;
  project?: string;
  service?: string;
  command: string;
  limits: { memory_bytes?: number; cpus?: number };
  ports: string[];
  networks: string[];
  mounts: string[];
  /** Every value is masked, unless it is empty. */
  env: Record<string, string>;
  stats?: Usage;
  last_lines?: string[];
}

const LAST_LINES = 5;

/** Describes a container, and ends with the last of its log if it has failed. */
export async function inspect({ name, stats }: { name: string; stats?: boolean }, docker: Docker): Promise<Inspection> {
  const container = await findContainer(docker, name);
  const { Id, State, Config } = container;
  const masker = maskerFor(container);
  const isUp = State.Status === "running" || State.Status === "paused";
  const log = hasFailed(container) ? await unlessRefused(readLog(container, { lines: LAST_LINES }, docker)) : undefined;
  const words = masker.markParts([container.Path, ...container.Args ?? []], "\n", "records");
  return {
    name: container.Name.slice(1),
    id: Id.slice(0, 12),
    ok: State.Status === "running" && !hasFailed(container),
    state: State.Status,
    health: healthOf(container),
    reason: reasonFor(container, (text) => masker.mark(text, "records")),
    exit_code: isUp ? undefined : State.ExitCode,
    oom_killed: State.OOMKilled,
    started: momentOf(State.StartedAt),
    finished: momentOf(State.FinishedAt),
    restarts: container.RestartCount,
    ...settingsOf(container),
    command: shorten(words.map((word) => /^\S+$/.test(word) ? word : JSON.stringify(word)).join(" "), 1_000),
    project: Config.Labels?.[COMPOSE.project],
    service: Config.Labels?.[COMPOSE.service],
    stats: stats && isUp ? await usageOf(Id, docker) : undefined,
    last_lines: log?.lines.map((line) => shorten(line, 500)),
  };
}

function settingsOf(
  container: Container,
): Pick<Inspection, "restart_policy" | "image" | "limits" | "ports" | "networks" | "mounts" | "env"> {
  const { Config, HostConfig: { RestartPolicy, Memory, NanoCpus }, Mounts, NetworkSettings } = container;
  return {
    restart_policy: [RestartPolicy?.Name || "no", RestartPolicy?.MaximumRetryCount].filter(Boolean).join(":"),
    image: Config.Image,
    limits: { memory_bytes: Memory || undefined, cpus: NanoCpus / 1e9 || undefined },
    ports: portsOf(container),
    networks: Object.entries(NetworkSettings.Networks ?? {}).map(([name, { IPAddress }]) =>
      `${name} ${IPAddress}`.trim()
    ),
    mounts: (Mounts ?? []).map(({ Name, Source, Destination, RW }) =>
      `${Name ?? Source}:${Destination}${RW ? "" : ":ro"}`
    ),
    env: Object.fromEntries(variablesOf(container).map(([name, value]) => [name, value && MARK])),
  };
}

/** Docker writes the year 1 for what has not happened. */
function momentOf(time: string): string | undefined {
  return time.startsWith("0001") ? undefined : toSecond(time);
}
