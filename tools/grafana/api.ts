import type { Context } from "#sdk";
import { type Endpoint, fetchJson, type HttpRequest, unlessRefused } from "#clients/http/mod.ts";

/** A call to one Grafana. */
export type Grafana = Context<Endpoint>;

/** A data source, without its address and settings. */
export interface DataSource {
  uid: string;
  name: string;
  type: string;
  isDefault?: boolean;
}

/** Reads from the HTTP API. */
export function get<Reply>(grafana: Grafana, path: string, query?: HttpRequest["query"]): Promise<Reply> {
  return fetchJson(grafana.settings, { path: `/api/${path}`, query }, grafana);
}

/**
 * The data sources that the login can see. A login that may not list them can still read them from the frontend
 * settings.
 */
export async function dataSources(grafana: Grafana): Promise<DataSource[]> {
  const listed = await unlessRefused(get<DataSource[]>(grafana, "datasources")) ??
    Object.values(
      (await get<{ datasources?: Record<string, DataSource> }>(grafana, "frontend/settings")).datasources ?? {},
    );
  return listed.filter(({ type }) => type !== "datasource").map(({ uid, name, type, isDefault }) => ({
    uid,
    name,
    type,
    isDefault,
  }));
}
