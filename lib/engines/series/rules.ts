import { formatDuration, shorten } from "#base/format.ts";
import { selectorOf } from "./names.ts";
import { formatValue, type Labels } from "./series.ts";

/** An alert as Prometheus' API gives it, and Grafana's copy of that API. */
export interface RawAlert {
  labels?: Labels;
  annotations?: Labels;
  state: string;
  activeAt?: string;
  value?: string;
}

/** A rule as those APIs give it. */
export interface RawRule {
  name: string;
  type: string;
  query?: string;
  state?: string;
  health?: string;
  lastError?: string;
  duration?: number;
  isPaused?: boolean;
  annotations?: Labels;
  alerts?: RawAlert[];
}

/** One page of their rule groups. */
export interface RulePage {
  groups: { name: string; file: string; rules: RawRule[] | null }[] | null;
  groupNextToken?: string;
}

/** One alert of a rule. */
export interface Alert {
  name: string;
  state: string;
  labels: Labels;
  since?: string;
  value?: string;
  summary?: string;
}

const GROUPS_A_PAGE = 200;

/** Every rule, with its group. Servers that do not page their rules give them all at once. */
export async function allRules(
  fetchPage: (query: { group_limit: number; group_next_token?: string }) => Promise<RulePage>,
): Promise<(RawRule & { group: string; file: string })[]> {
  const pages: RulePage[] = [];
  const seen = new Set<string | undefined>();
  for (let token: string | undefined; !seen.has(token); token = pages.at(-1)!.groupNextToken || undefined) {
    seen.add(token);
    pages.push(await fetchPage({ group_limit: GROUPS_A_PAGE, group_next_token: token }));
  }
  return pages.flatMap(({ groups }) => groups ?? [])
    .flatMap(({ name, file, rules }) => (rules ?? []).map((rule) => ({ ...rule, group: name, file })));
}

/** An alert without the labels that only repeat its name or serve the server. */
export function alertOf({ labels = {}, annotations = {}, state, activeAt, value }: RawAlert): Alert {
  return {
    name: labels.alertname ?? "",
    state,
    labels: Object.fromEntries(Object.entries(labels).filter(([key]) => !/^(alertname$|__)/.test(key))),
    since: activeAt?.startsWith("0001") ? undefined : activeAt,
    value: value && Number.isFinite(Number(value)) ? formatValue(Number(value), 6) : value || undefined,
    summary: annotations.summary ?? annotations.description ?? annotations.message,
  };
}

/** The line of one alert. */
export function alertLine({ name, state, labels, since, value, summary }: Alert): string {
  const age = since ? ` for ${formatDuration(Math.max((Date.now() - Date.parse(since)) / 1000, 1) || 1)}` : "";
  const said = summary ? `: ${shorten(summary.replace(/\s+/g, " "), 300)}` : "";
  const reading = value ? `, value ${shorten(value, 100)}` : "";
  return `${selectorOf({ ...labels, __name__: name })} ${state}${age}${reading}${said}`;
}
