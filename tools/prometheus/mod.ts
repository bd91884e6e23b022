import * as z from "zod";
import { defineService, sourceKeys } from "#sdk";
import { type Endpoint, endpointFrom, hostAndPort } from "#clients/http/mod.ts";
import { promDiscover } from "./prom_discover.ts";
import { promQuery } from "./prom_query.ts";
import { promStatus } from "./prom_status.ts";

const { url, user, password, token, ca } = sourceKeys;
const tenant = z.string().regex(/^[!-~]+$/, "Give it without spaces").optional()
  .describe("The tenant, for Mimir and Cortex");

export const prometheus = defineService({
  name: "prometheus",
  summary: "Prometheus' metrics, targets, alerts and rules.",
  keys: { url, user, password, token, ca, tenant },
  resolve(keys, host): Endpoint {
    const endpoint = endpointFrom({ service: "Prometheus", variable: "PROMETHEUS_URL" }, keys, host);
    return { ...endpoint, headers: { ...endpoint.headers, ...keys.tenant && { "x-scope-orgid": keys.tenant } } };
  },
  grant: ({ url }) => ({ net: [hostAndPort(url)] }),
  tools: [promQuery, promDiscover, promStatus],
  check: async (context) => (await import("./api.ts")).checkPrometheus(context),
});
