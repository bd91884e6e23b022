// A dashboard of the v2 schema, which keeps its panels apart from their layout, turned into the shape of v1.
import type { RawDashboard, RawPanel, RawVariable } from "./schema_v1.ts";

/** Everything in this schema is a kind with a spec. */
interface Kind<Spec> {
  kind: string;
  spec: Spec;
}

/** v2alpha1 names a data source beside the query and by `uid`; later versions, inside it and by `name`. */
interface QuerySpec {
  query?: Partial<Kind<Record<string, unknown>>> & { datasource?: { name?: string } };
  datasource?: { uid?: string };
  hidden?: boolean;
}

interface ElementSpec extends Pick<RawPanel, "id" | "title" | "description" | "libraryPanel"> {
  data?: Kind<{ queries?: Kind<QuerySpec>[] }>;
  vizConfig?: Kind<Pick<RawPanel, "fieldConfig">> & { group?: string };
}

/** A grid has `items`; rows and tabs each have a title, and a layout of their own. */
interface LayoutSpec {
  title?: string;
  element?: { name: string };
  items?: Kind<LayoutSpec>[];
  elements?: Kind<LayoutSpec>[];
  rows?: Kind<LayoutSpec>[];
  tabs?: Kind<LayoutSpec>[];
  layout?: Kind<LayoutSpec>;
}

type VariableSpec = Omit<RawVariable, "type" | "query"> & {
  query?: string | Partial<Kind<Record<string, unknown>>>;
  definition?: string;
  pluginId?: string;
};

export interface DashboardV2 {
  spec: {
    title: string;
    timeSettings?: { from: string; to: string };
    elements?: Record<string, Kind<ElementSpec>>;
    layout?: Kind<LayoutSpec>;
    variables?: Kind<VariableSpec>[];
  };
}

/** The same dashboard in the shape of v1. A tab, or a row inside one, becomes a row. */
export function asV1(
  { spec: { title, timeSettings, elements = {}, layout, variables = [] } }: DashboardV2,
): RawDashboard {
  const placed = layout ? placesIn(layout.spec, []) : Object.keys(elements).map((name) => ({ name, row: "" }));
  const rows = [...Map.groupBy(placed.filter(({ name }) => name in elements), ({ row }) => row)].map(([row, all]) => (
    { title: row || undefined, panels: all.map(({ name }) => panelOf(elements[name].spec)) }
  ));
  const time = timeSettings && { from: timeSettings.from, to: timeSettings.to };
  return { dashboard: { title, time, rows, templating: { list: variables.map(variableOf) } } };
}

function placesIn(spec: LayoutSpec, titles: string[]): { name: string; row: string }[] {
  const { title, element, items = [], elements = [], rows = [], tabs = [], layout } = spec;
  if (element) return [{ name: element.name, row: titles.join(" / ") }];
  const inner = [...items, ...elements, ...rows, ...tabs, ...layout ? [layout] : []];
  return inner.flatMap((child) => placesIn(child.spec, title ? [...titles, title] : titles));
}

function panelOf({ data, vizConfig, ...panel }: ElementSpec): RawPanel {
  const targets = data?.spec.queries?.map(({ spec: { query, datasource, hidden } }) => (
    { ...query?.spec, datasource: query?.datasource?.name ?? datasource?.uid, hide: hidden }
  ));
  return { ...panel, type: vizConfig?.group ?? vizConfig?.kind, fieldConfig: vizConfig?.spec.fieldConfig, targets };
}

function variableOf({ kind, spec: { query, definition, pluginId, ...variable } }: Kind<VariableSpec>): RawVariable {
  const inner = typeof query === "object" ? query.spec?.query ?? query.spec?.__legacyStringValue : query;
  const text = typeof inner === "string" ? inner : definition ?? pluginId;
  return { ...variable, type: kind.replace(/Variable$/, "").toLowerCase(), query: text };
}
