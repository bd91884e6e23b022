import pMap from "p-map";
import { fetchJson, refusalIn, segment, unlessRefused } from "#clients/http/mod.ts";
import { type DataSource, dataSources, get, type Grafana } from "./api.ts";
import type { RawDashboard, RawPanel, RawVariable, SourceRef } from "./schema_v1.ts";
import { asV1, type DashboardV2 } from "./schema_v2.ts";

/** A panel, and what it asks of which data source. */
export interface Panel {
  id?: number;
  title: string;
  type?: string;
  row?: string;
  description?: string;
  unit?: string;
  queries: { datasource: string; expr: string; hidden: boolean }[];
}

/** A dashboard without its layout and styles. */
export interface Dashboard {
  uid: string;
  title: string;
  folder?: string;
  time?: { from: string; to: string };
  variables: { name: string; type: string; value: string; query?: string }[];
  annotations: { time: string; text: string; tags: string[] }[];
  panels: Panel[];
}

// Where each kind of data source keeps the text of its query.
const QUERY_KEYS = ["expr", "rawSql", "query", "expression", "target", "queryText"];
const LATEST_ANNOTATIONS = 5;
const ALL = "$__all";
const V2_COLLECTION = /\/apis\/dashboard\.grafana\.app\/v2\w*\/namespaces\/[\w-]+\/dashboards\//;
const VARIABLE = /^(?:\$\{?|\[\[)(\w+)/;

/** Reads a dashboard, with the panels that it takes from the library and its latest annotations. */
export async function readDashboard(uid: string, grafana: Grafana): Promise<Dashboard> {
  const { dashboard, meta } = await fetchDashboard(uid, grafana);
  const latest = { dashboardUID: uid, type: "annotation", limit: LATEST_ANNOTATIONS };
  const [sources = [], annotations = []] = await Promise.all([
    unlessRefused(dataSources(grafana)),
    unlessRefused(get<{ time: number; text: string; tags?: string[] }[]>(grafana, "annotations", latest)),
  ]);
  const items = [...dashboard.panels ?? [], ...(dashboard.rows ?? []).map((row) => ({ ...row, type: "row" }))];
  const variables = (dashboard.templating?.list ?? []).map((variable) => variableOf(variable, sources));
  let row: string | undefined;
  const placed = items.flatMap((item) => {
    if (item.type === "row") row = item.title;
    return (item.type === "row" ? item.panels ?? [] : [item]).map((panel) => ({ panel, row }));
  });
  return {
    uid,
    title: dashboard.title,
    folder: meta?.folderTitle,
    time: dashboard.time,
    variables,
    annotations: annotations.map(({ time, text, tags = [] }) => ({ time: new Date(time).toJSON(), text, tags })),
    panels: await pMap(
      placed,
      async ({ panel, row }) => ({ ...panelOf(await resolved(panel, grafana), sources, variables), row }),
      { concurrency: 8 },
    ),
  };
}

/** Grafana refuses to give a dashboard of the v2 schema here, and names the path that does. */
async function fetchDashboard(uid: string, grafana: Grafana): Promise<RawDashboard> {
  try {
    return await get<RawDashboard>(grafana, `dashboards/uid/${segment(uid)}`);
  } catch (error) {
    const { status, words = "" } = refusalIn(error);
    const collection = status === 406 && V2_COLLECTION.exec(words)?.[0];
    if (!collection) throw error;
    return asV1(await fetchJson<DashboardV2>(grafana.settings, { path: collection + segment(uid) }, grafana));
  }
}

function variableOf(variable: RawVariable, sources: DataSource[]): Dashboard["variables"][number] {
  const { name, type, query } = variable;
  const text = (typeof query === "string" ? query : query?.query) || undefined;
  const value = valueOf(variable);
  if (type !== "datasource") return { name, type, value, query: text };
  // With none chosen, Grafana takes the default source of the variable's type, or else the first.
  const ofType = sources.filter((source) => source.type === text);
  const chosen = sources.find((source) => source.uid === value || source.name === value) ??
    ofType.find(({ isDefault }) => isDefault) ?? ofType[0];
  return { name, type, value: chosen?.name ?? value, query: text };
}

/** A variable's value in a query. The options of a query variable are rarely saved, and "All" then matches anything. */
function valueOf({ current, allValue, options = [] }: RawVariable): string {
  const chosen = [current?.value ?? []].flat();
  if (!chosen.includes(ALL)) return chosen.join("|");
  return allValue || options.flatMap(({ value }) => value).filter((value) => value !== ALL).join("|") || ".*";
}

async function resolved(panel: RawPanel, grafana: Grafana): Promise<RawPanel> {
  const { libraryPanel, id, targets } = panel;
  if (!libraryPanel || targets) return panel;
  const found = await unlessRefused(
    get<{ result: { model: RawPanel } }>(grafana, `library-elements/${segment(libraryPanel.uid)}`),
  );
  return { title: libraryPanel.name, ...panel, ...found?.result.model, id };
}

function panelOf(
  { id, title, type, description, datasource, targets, fieldConfig }: RawPanel,
  sources: DataSource[],
  variables: Dashboard["variables"],
): Panel {
  const nameOf = (source?: SourceRef): string => {
    const key = typeof source === "string" ? source : source?.uid;
    const variable = variables.find(({ name }) => name === VARIABLE.exec(key ?? "")?.[1]);
    if (variable?.value) return variable.value;
    return sources.find(({ uid, isDefault }) => key ? uid === key : isDefault)?.name ?? key ?? "default";
  };
  const queries = (targets ?? []).flatMap(({ datasource: own, hide = false, refId: _, ...target }) => {
    const text = QUERY_KEYS.map((key) => target[key]).find((value) => value && typeof value === "string");
    // A query that was built by clicking has no text.
    const expr = text ?? (Object.keys(target).length ? JSON.stringify(target) : undefined);
    return expr ? [{ datasource: nameOf(own ?? datasource), expr: String(expr), hidden: hide }] : [];
  });
  return {
    id,
    title: title || "(untitled)",
    type,
    description: description || undefined,
    unit: fieldConfig?.defaults?.unit,
    queries,
  };
}
