import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, pageOf, paging } from "#sdk";
import { unlessRefused } from "#clients/http/mod.ts";
import { dataSources, get, type Grafana } from "./api.ts";

interface Hit {
  uid: string;
  title: string;
  folderTitle?: string;
  tags?: string[];
}

const MAX_PAGE = 1_000;

export const grafanaSearch = defineTool({
  name: "grafana_search",
  description: "Find Grafana dashboards by title. With no query, lists them and the data sources.",
  effect: "reads",
  input: { query: z.string().max(1_000).optional(), tag: z.string().optional(), ...paging(50) },
  positional: ["query..."],
  paged: "dashboards",
  async run({ query, tag, limit, offset = 0 }, grafana: Grafana) {
    const hits: Hit[] = [];
    const size = Math.min(offset + limit + 1, MAX_PAGE);
    for (let page = 1; hits.length === (page - 1) * size && hits.length <= offset + limit; page++) {
      hits.push(...await get<Hit[]>(grafana, "search", { query, tag, type: "dash-db", limit: size, page }));
    }
    const { items, next_offset } = pageOf(hits, { limit, offset });
    return {
      dashboards: items.map(({ uid, title, folderTitle, tags = [] }) => ({ uid, title, folder: folderTitle, tags })),
      datasources: (query || tag || offset ? undefined : await unlessRefused(dataSources(grafana))) ?? [],
      next_offset,
    };
  },
  render: ({ dashboards, datasources, next_offset }) =>
    [
      `${plural(dashboards.length, "dashboard")}${next_offset ? ", and there are more" : ""}`,
      ...dashboards.map(({ uid, title, folder, tags }) =>
        `${uid}: ${folder ? `${folder} / ` : ""}${title}${tags.length ? ` [${tags.join(", ")}]` : ""}`
      ),
      ...datasources.length
        ? [`Data sources: ${datasources.map(({ name, type }) => `${name} (${type})`).join(", ")}`]
        : [],
    ].join("\n"),
});
