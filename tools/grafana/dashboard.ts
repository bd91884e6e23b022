import pMap from "p-map";
import { segment, unlessRefused } from "#clients/http/mod.ts";
import { type DataSource, dataSources, get, type Grafana } from "./api.ts";

type SourceRef = string | { uid?: string; type?: string } | null;

interface RawPanel {
  id?: number;
  type?: string;
  title?: string;
  description?: string;
  datasource?: SourceRef;
  targets?: ({ datasource?: SourceRef; hide?: boolean } & Record<string, unknown>)[];
  fieldConfig?: { defaults?: { unit?: string } };
  libraryPanel?: { uid: string; name?: string };
  /** Those of a row that is collapsed. */
  panels?: RawPanel[];
}

interface RawVariable {
  name: string;
  type: string;
  query?: string | { query?: string };
  current?: { value?: string | string[] };
}

interface Reply {
  dashboard: {
    title: string;
    time?: { from: string; to: string };
    panels?: RawPanel[];
    /** Before version 5, each row held its panels. */
    rows?: RawPanel[];
    templating?: { list?: RawVariable[] };
  };
  meta?: { folderTitle?: string };
}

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

/** Reads a dashboard, with the panels that it takes from the library and its latest annotations. */
export async function readDashboard(uid: string, grafana: Grafana): Promise<Dashboard> {
  const { dashboard, meta } = await get<Reply>(grafana, `dashboards/uid/${segment(uid)}`);
  const latest = { dashboardUID: uid, type: "annotation", limit: LATEST_ANNOTATIONS };
  const [sources = [], annotations = []] = await Promise.all([
    unlessRefused(dataSources(grafana)),
    unlessRefused(get<{ time: number; text: string; tags?: string[] }[]>(grafana, "annotations", latest)),
  ]);
  const items = [...dashboard.panels ?? [], ...(dashboard.rows ?? []).map((row) => ({ ...row, type: "row" }))];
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
    variables: (dashboard.templating?.list ?? []).map(({ name, type, query, current }) => (
      {
        name,
        type,
        value: [current?.value ?? []].flat().join("|"),
        query: (typeof query === "string" ? query : query?.query) || undefined,
      }
    )),
    annotations: annotations.map(({ time, text, tags = [] }) => ({ time: new Date(time).toJSON(), text, tags })),
    panels: await pMap(
      placed,
      async ({ panel, row }) => ({ ...panelOf(await resolved(panel, grafana), sources), row }),
      { concurrency: 8 },
    ),
  };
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
): Panel {
  const nameOf = (source?: SourceRef): string => {
    const key = typeof source === "string" ? source : source?.uid;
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
