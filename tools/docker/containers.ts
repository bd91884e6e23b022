import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { suggest } from "#base/nearest.ts";
import { describe, refusalIn } from "#clients/http/mod.ts";
import { type Docker, get } from "./api.ts";

/** The labels that Compose gives a container. */
export const COMPOSE = { project: "com.docker.compose.project", service: "com.docker.compose.service" };

/** A container as the daemon lists it. */
export interface Listed {
  Id: string;
  Names: string[] | null;
  Image: string;
  State: string;
  Status: string;
  Labels: Record<string, string> | null;
}

/** A container as the daemon describes it. */
export interface Container {
  Id: string;
  Name: string;
  Created: string;
  Path: string;
  Args: string[] | null;
  RestartCount: number;
  State: {
    Status: string;
    OOMKilled: boolean;
    ExitCode: number;
    Error: string;
    StartedAt: string;
    FinishedAt: string;
    Health?: { Status: string; FailingStreak: number; Log: { ExitCode: number; Output: string }[] | null };
  };
  Config: {
    Image: string;
    Tty: boolean;
    Env: string[] | null;
    Labels: Record<string, string> | null;
    StopTimeout?: number;
  };
  HostConfig: { Memory: number; NanoCpus: number; RestartPolicy?: { Name: string; MaximumRetryCount: number } };
  Mounts: { Name?: string; Source: string; Destination: string; RW: boolean }[] | null;
  NetworkSettings: {
    Ports: Record<string, { HostIp: string; HostPort: string }[] | null> | null;
    Networks: Record<string, { IPAddress: string }> | null;
  };
}

// The daemon accepts any prefix of an id, so a short name such as "db" could match an unrelated container's id.
const SHORTEST_ID = 6;

/** Lists containers, under the daemon's own filters. */
export async function listContainers(
  docker: Docker,
  { all, filters = {} }: { all?: boolean; filters?: Record<string, string[]> },
): Promise<Listed[]> {
  const listed = await get<Listed[]>(docker, "/containers/json", { all, filters: JSON.stringify(filters) });
  if (Array.isArray(listed)) return listed;
  throw new ToolError("unavailable", `${describe(docker.settings)} did not answer as Docker does`, "Check the address");
}

/** A listed container's own name, and not one that a link gives it. */
export function nameOf({ Names, Id }: Listed): string {
  return Names?.find((name) => name.lastIndexOf("/") === 0)?.slice(1) ?? Id.slice(0, 12);
}

/** A container by the name or id that the daemon knows, or undefined if there is none. */
export async function inspectContainer(docker: Docker, name: string): Promise<Container | undefined> {
  try {
    return await get<Container>(docker, `/containers/${name}/json`);
  } catch (error) {
    const { status, words = "" } = refusalIn(error);
    if (status !== 404 && !/multiple IDs/i.test(words)) throw error;
  }
}

/** A container by its name or id. Unless it must be `exact`, a Compose service with one container will do. */
export async function findContainer(docker: Docker, typed: string, { exact = false } = {}): Promise<Container> {
  const name = typed.trim().replace(/^\//, "");
  const named = /^\w[\w.-]*$/.test(name) ? await inspectContainer(docker, name) : undefined;
  if (named?.State && (named.Name === `/${name}` || name.length >= SHORTEST_ID)) return named;
  const all = await listContainers(docker, { all: true });
  const serving = all.filter(({ Labels }) => Labels?.[COMPOSE.service] === name);
  const only = serving.length === 1 && !exact ? await inspectContainer(docker, serving[0].Id) : undefined;
  if (only) return only;
  const alike = all.map(nameOf).filter((other) => other.includes(name)).sort();
  const remedy = serving.length
    ? `That is a Compose service: choose from ${serving.map(nameOf).join(", ")}`
    : alike.length > 1
    ? `Choose from ${shorten(alike.join(", "), 600)}`
    : suggest(name, all.map(nameOf));
  throw new ToolError("not_found", `${describe(docker.settings)} has no container "${name}"`, remedy);
}

/** The ports that are published, such as "8080->80/tcp". */
export function portsOf({ NetworkSettings }: Container): string[] {
  const ports = Object.entries(NetworkSettings.Ports ?? {}).flatMap(([inner, outer]) =>
    (outer ?? []).map(({ HostIp, HostPort }) =>
      `${/^(0\.0\.0\.0|::|)$/.test(HostIp) ? "" : `${HostIp}:`}${HostPort}->${inner}`
    )
  );
  return [...new Set(ports)];
}

/** A container's health while it runs. A stopped container keeps its last status, which is out of date. */
export function healthOf({ State }: Container): string | undefined {
  return State.Status === "running" ? State.Health?.Status || undefined : undefined;
}

/** Whether a container has failed: it is unhealthy, keeps restarting, or ended with an error. */
export function hasFailed(container: Container): boolean {
  const { Status, ExitCode } = container.State;
  return healthOf(container) === "unhealthy" || Status === "restarting" || Status === "dead" || ExitCode !== 0;
}
