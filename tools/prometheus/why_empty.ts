import { nearest, suggest } from "#base/nearest.ts";
import { unlessRefused } from "#clients/http/mod.ts";
import { get, labelValues, MAX_VALUES, type Prometheus } from "./api.ts";
import { type Selector, selectorsIn, wholeMetric } from "./selectors.ts";

const MOST_CHECKED = 5;

/** Says which metric, label or value in an expression the server does not have, with the nearest that it has. */
export async function whyEmpty(expr: string, prometheus: Prometheus): Promise<string[]> {
  const selectors = selectorsIn(expr).slice(0, MOST_CHECKED);
  const names = selectors.length ? await unlessRefused(labelValues(prometheus, "__name__")) : undefined;
  if (!names || names.length >= MAX_VALUES) return [];
  const faults = await Promise.all(selectors.map((selector) => unlessRefused(faultIn(selector, names, prometheus))));
  const found = [...new Set(faults.filter((fault) => fault !== undefined))];
  return found.length ? found : [
    `Its metrics exist, so a filter or a join leaves nothing, a rate's window holds under two samples, or there is no ` +
    `data at that time: try an earlier "start".`,
  ];
}

/** Says that a metric does not exist, and which are like it. */
export function noSuchMetric(metric: string, names: string[]): string {
  const near = nearest(metric, names, 5);
  return `There is no metric ${metric}. ${near.length ? `Near names: ${near.join(", ")}` : "See prom_discover"}.`;
}

async function faultIn(
  { metric, equals }: Selector,
  names: string[],
  prometheus: Prometheus,
): Promise<string | undefined> {
  if (!names.includes(metric)) return noSuchMetric(metric, names);
  const selector = wholeMetric(metric);
  for (const [label, value] of equals.slice(0, MOST_CHECKED)) {
    const values = await labelValues(prometheus, label, { selector });
    if (values.includes(value) || values.length >= MAX_VALUES) continue;
    if (values.length) return `${metric} has no ${label}=${JSON.stringify(value)}. ${suggest(value, values)}`;
    const { data } = await get<string[]>(prometheus, "labels", { "match[]": selector });
    return `${metric} has no label ${label}. ${suggest(label, data.filter((name) => name !== "__name__"))}`;
  }
}
