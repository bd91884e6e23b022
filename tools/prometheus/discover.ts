import pMap from "p-map";
import { suggest } from "#base/nearest.ts";
import { parseTime } from "#base/parse_time.ts";
import { pageOf } from "#sdk";
import { unlessRefused } from "#clients/http/mod.ts";
import { get, labelValues, MAX_VALUES, type Prometheus } from "./api.ts";
import { wholeMetric } from "./selectors.ts";
import { noSuchMetric } from "./why_empty.ts";

interface Request {
  match?: string;
  label?: string;
  since: string;
  limit: number;
  offset?: number;
}

/** A metric, or a label's value. */
export interface Found {
  name: string;
  type?: string;
  help?: string;
}

/** A label of a metric, with its first values. */
export interface LabelSummary {
  name: string;
  values: string[];
  count: number;
  truncated: boolean;
}

/** What `prom_discover` returns. */
export interface Discovery {
  results: Found[];
  total: number;
  next_offset?: number;
  truncated: boolean;
  labels?: LabelSummary[];
  hint?: string;
}

type Scope = { selector?: string; start: number };
type Metadata = Record<string, { type: string; help: string }[]>;

const VALUES_SHOWN = 8;
const VALUES_COUNTED = 1_000;
const MAX_LABELS = 40;

/** Lists the metrics that match, with the labels of one that is named exactly; or the values of a label. */
export async function discover(request: Request, prometheus: Prometheus): Promise<Discovery> {
  const { label } = request;
  const match = request.match?.trim() ?? "";
  const start = parseTime(request.since, "since").getTime() / 1000;
  const isSelector = /\{.*["'`].*\}$|\{\s*\}$/s.test(match);
  const wide = { start, selector: isSelector ? match : match ? namesLike(match) : undefined };
  const names = label && !match ? [] : await labelValues(prometheus, "__name__", wide);
  const exact = names.includes(match) ? { start, selector: wholeMetric(match) } : isSelector ? wide : undefined;
  const all = label
    ? await labelValues(prometheus, label, exact ?? wide)
    : names.toSorted((a, b) => Number(b === match) - Number(a === match));
  const { items, ...page } = pageOf(all, request);
  const found = { ...page, truncated: all.length === MAX_VALUES };
  if (match && names.length === 0) {
    const known = isSelector ? [] : await labelValues(prometheus, "__name__");
    const isOld = isSelector || known.includes(match);
    return { ...found, results: [], hint: isOld ? `Try an earlier "since".` : noSuchMetric(match, known) };
  }
  if (label) {
    const hint = all.length ? undefined : suggest(label, await labelNames(exact ?? wide, prometheus));
    return { ...found, results: items.map((name) => ({ name })), hint };
  }
  const labels = exact && !request.offset ? await labelsOf(exact, prometheus) : undefined;
  return { ...found, results: await described(items, prometheus), labels };
}

/** A selector for the names that hold these words in order, or that fit this regular expression. */
function namesLike(match: string): string {
  const pattern = match.replace(/(?<![.\])])\*/g, ".*").replace(/\s+/g, ".*");
  return `{__name__=~${JSON.stringify(`(?i).*(?:${pattern}).*`)},__name__!=""}`;
}

async function labelNames({ selector, start }: Scope, prometheus: Prometheus): Promise<string[]> {
  const { data } = await get<string[] | null>(prometheus, "labels", { "match[]": selector, start });
  return (data ?? []).filter((name) => name !== "__name__");
}

async function labelsOf(scope: Scope, prometheus: Prometheus): Promise<LabelSummary[]> {
  return pMap((await labelNames(scope, prometheus)).slice(0, MAX_LABELS), async (name) => {
    const values = await labelValues(prometheus, name, { ...scope, limit: VALUES_COUNTED });
    const count = values.length;
    return { name, values: values.slice(0, VALUES_SHOWN), count, truncated: count === VALUES_COUNTED };
  }, { concurrency: 4 });
}

async function described(names: string[], prometheus: Prometheus): Promise<Found[]> {
  // Stores that are filled by remote write have no metadata, and some no such route.
  const reply = await unlessRefused(get<Metadata>(prometheus, "metadata", { limit_per_metric: 1 }));
  const metadata = new Map(Object.entries(reply?.data ?? {}));
  return names.map((name) => {
    const [entry] = metadata.get(name) ?? metadata.get(name.replace(/_(bucket|count|sum|total)$/, "")) ?? [];
    return { name, type: entry?.type, help: entry?.help };
  });
}
