import pMap from "p-map";
import { ToolError } from "#base/errors.ts";
import { pageOf } from "#sdk";
import { refusalIn } from "#clients/http/mod.ts";
import type { Docker } from "./api.ts";
import { COMPOSE, healthOf, inspectContainer, listContainers, type Listed, nameOf, portsOf } from "./containers.ts";

interface Request {
  filter?: string;
  all?: boolean;
  limit: number;
  offset?: number;
}

/** One container of a list. */
export interface Row {
  name: string;
  id: string;
  image: string;
  state: string;
  status: string;
  health?: string;
  restarts: number;
  project?: string;
  service?: string;
  ports: string[];
}

/** What `docker_ps` returns. `hidden` counts the stopped containers that `all` would add. */
export interface Listing {
  ok: boolean;
  counts: Record<string, number>;
  hidden: number;
  /** How many of the hidden containers exited with an error. */
  hidden_failed: number;
  containers: Row[];
  total: number;
  next_offset?: number;
}

const BAD = ["unhealthy", "restarting", "failed"];
const STOPPED = ["created", "exited", "dead"];

/** Lists the containers that match, those in trouble first. Only a page of them is inspected. */
export async function list({ filter = "", all, ...paging }: Request, docker: Docker): Promise<Listing> {
  const terms = filter.split(/[\s,]+/).filter(Boolean);
  const words = terms.filter((term) => !term.includes("=")).map((word) => word.toLowerCase());
  const filters = filtersIn(terms.filter((term) => term.includes("=")));
  const matching = (await filtered(filters, docker)).filter((listed) => words.every((word) => holds(listed, word)));
  const wantsStopped = all || "status" in filters || "exited" in filters;
  const { shown = [], hidden = [] } = Object.groupBy(
    matching,
    ({ State }) => wantsStopped || !STOPPED.includes(State) ? "shown" : "hidden",
  );
  const order = (listed: Listed): string =>
    `${BAD.includes(conditionOf(listed)) ? 0 : 1} ${listed.Labels?.[COMPOSE.project] ?? ""} ${nameOf(listed)}`;
  const { items, ...page } = pageOf(shown.sort((a, b) => order(a) < order(b) ? -1 : 1), paging);
  const conditions = Map.groupBy(shown, conditionOf);
  return {
    ok: !matching.some((listed) => BAD.includes(conditionOf(listed))),
    counts: Object.fromEntries([...conditions].map(([condition, { length }]) => [condition, length])),
    hidden: hidden.length,
    hidden_failed: hidden.filter((listed) => conditionOf(listed) === "failed").length,
    containers: await pMap(items, (listed) => rowOf(listed, docker), { concurrency: 8 }),
    ...page,
  };
}

function filtersIn(terms: string[]): Record<string, string[]> {
  const pairs = terms.map((term) => term.replace(/^(project|service)=/, "label=com.docker.compose.$1=").split(/=(.*)/));
  return Object.fromEntries(
    [...Map.groupBy(pairs, ([key]) => key)].map(([key, all]) => [key, all.map((pair) => pair[1])]),
  );
}

async function filtered(filters: Record<string, string[]>, docker: Docker): Promise<Listed[]> {
  try {
    return await listContainers(docker, { all: true, filters });
  } catch (error) {
    const { words = "" } = refusalIn(error);
    if (!/filter|strconv/i.test(words)) throw error;
    const remedy = "Filter by name, status, health, project, service, label, ancestor, network or exited";
    throw new ToolError("invalid_input", `Docker says: ${words}`, remedy);
  }
}

function holds(listed: Listed, word: string): boolean {
  const texts = [nameOf(listed), listed.Image, ...Object.values(COMPOSE).map((label) => listed.Labels?.[label])];
  return texts.some((text) => text?.toLowerCase().includes(word)) || (word.length > 5 && listed.Id.startsWith(word));
}

function conditionOf({ State, Status }: Listed): string {
  if (Status.includes("(unhealthy)")) return "unhealthy";
  return State === "dead" || /^Exited \([^0]/.test(Status) ? "failed" : State;
}

async function rowOf(listed: Listed, docker: Docker): Promise<Row> {
  // It may have been removed since it was listed.
  const container = await inspectContainer(docker, listed.Id);
  return {
    name: nameOf(listed),
    id: listed.Id.slice(0, 12),
    image: (container?.Config.Image ?? listed.Image).replace(/(sha256:\w{12})\w+/, "$1"),
    state: listed.State,
    status: listed.Status,
    health: container && healthOf(container),
    restarts: container?.RestartCount ?? 0,
    project: listed.Labels?.[COMPOSE.project],
    service: listed.Labels?.[COMPOSE.service],
    ports: container ? portsOf(container) : [],
  };
}
