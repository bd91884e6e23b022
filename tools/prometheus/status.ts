import { pageOf } from "#sdk";
import { lineMatcher } from "#sdk/grep.ts";
import { type Alert, alertOf, allRules, type RawAlert, type RulePage } from "#engines/series/rules.ts";
import type { Labels } from "#engines/series/series.ts";
import { get, type Prometheus } from "./api.ts";

type Kind = "targets" | "alerts" | "rules";

interface RawTarget {
  labels: Labels;
  scrapePool: string;
  scrapeUrl: string;
  health: string;
  lastError: string;
  lastScrape: string;
}

/** A target, an alert or a rule. */
export type Item =
  | { kind: "target"; name: string; state: string; url: string; labels: Labels; last_scrape: string; error?: string }
  | { kind: "alert" } & Alert
  | { kind: "rule"; name: string; state: string; group: string; expr: string; for_seconds?: number; error?: string };

/** What `prom_status` returns. `counts` has the number in each state, for each kind. */
export interface Status {
  ok: boolean;
  counts: Record<string, Record<string, number>>;
  results: Item[];
  total: number;
  next_offset?: number;
}

const BAD = ["down", "failing", "firing"];
const WORST_FIRST = [...BAD, "pending"];

const readers: Record<Kind, (prometheus: Prometheus) => Promise<Item[]>> = {
  async targets(prometheus) {
    const { data } = await get<{ activeTargets: RawTarget[] | null }>(prometheus, "targets", { state: "active" });
    return (data.activeTargets ?? []).map(({ labels, scrapePool, scrapeUrl, health, lastError, lastScrape }) => ({
      kind: "target",
      name: labels.job ?? scrapePool,
      state: health,
      url: withoutQuery(scrapeUrl),
      labels,
      last_scrape: lastScrape,
      error: lastError.replace(`Get "${scrapeUrl}": `, "") || undefined,
    }));
  },
  async alerts(prometheus) {
    const { data } = await get<{ alerts: RawAlert[] | null }>(prometheus, "alerts");
    return (data.alerts ?? []).map((alert) => ({ kind: "alert", ...alertOf(alert) }));
  },
  async rules(prometheus) {
    const rules = await allRules(async (page) =>
      (await get<RulePage>(prometheus, "rules", { ...page, exclude_alerts: true })).data
    );
    return rules.map(({ name, group, query = "", state, health, lastError, duration }) => ({
      kind: "rule",
      name,
      state: health === "err" ? "failing" : state ?? "recording",
      group,
      expr: query,
      for_seconds: duration || undefined,
      error: lastError || undefined,
    }));
  },
};

/** Lists one kind with the worst first, or what is wrong among all three. */
export async function status(
  request: { kind?: Kind; grep?: string; limit: number; offset?: number },
  prometheus: Prometheus,
): Promise<Status> {
  const matches = lineMatcher(request.grep);
  const kinds = request.kind ? [request.kind] : Object.keys(readers) as Kind[];
  const lists = await Promise.all(
    kinds.map(async (kind) => (await readers[kind](prometheus)).filter((item) => wordsOf(item).some(matches))),
  );
  const urgency = ({ state }: Item): number => WORST_FIRST.indexOf(state) + 1 || WORST_FIRST.length + 1;
  // A firing rule is already listed, through its alerts.
  const needsAttention = ({ kind, state }: Item): boolean =>
    kind === "rule" ? state === "failing" : WORST_FIRST.includes(state);
  const all = lists.flat().filter((item) => request.kind || needsAttention(item))
    .sort((a, b) => urgency(a) - urgency(b) || a.name.localeCompare(b.name));
  const { items, ...page } = pageOf(all, request);
  const counts = Object.fromEntries(kinds.map((kind, index) => [kind, countStates(lists[index])]));
  return { ok: !all.some(({ state }) => BAD.includes(state)), counts, results: items, ...page };
}

function wordsOf({ kind: _, ...item }: Item): string[] {
  return Object.values(item).flatMap((value) => typeof value === "object" ? Object.values(value) : value ?? [])
    .map(String);
}

function countStates(items: Item[]): Record<string, number> {
  const groups = Map.groupBy(items, ({ state }) => state);
  return Object.fromEntries([...groups].map(([state, { length }]) => [state, length]));
}

/**
 * A scrape's parameters may contain a key, so they are removed. A probe's `target` is kept, as it identifies the probe.
 */
function withoutQuery(address: string): string {
  const target = URL.parse(address)?.searchParams.get("target");
  return address.split("?")[0] + (target ? `?target=${target}` : "");
}
