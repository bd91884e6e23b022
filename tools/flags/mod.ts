import * as z from "zod";
import { defineService, sourceKeys } from "#sdk";
import { describe, endpointFrom, hostAndPort } from "#clients/http/mod.ts";
import { type FliptSource, inEnvironment } from "./flag.ts";
import { flagEvaluate } from "./flag_evaluate.ts";
import { flagList } from "./flag_list.ts";
import { flagSet } from "./flag_set.ts";
import { openNamespace } from "./namespace.ts";

export const flags = defineService({
  name: "flags",
  summary: "Feature flags in Flipt.",
  keys: {
    ...sourceKeys,
    namespace: z.string().default("default"),
    environment: z.string().optional().describe("For Flipt v2; the server's default otherwise"),
  },
  resolve: ({ namespace, environment, ...keys }, host): FliptSource => ({
    endpoint: endpointFrom({ service: "Flipt", variable: "FLIPT_URL", tokenVariable: "FLIPT_TOKEN" }, keys, host),
    namespace,
    environment,
  }),
  grant: ({ endpoint }) => ({ net: [hostAndPort(endpoint.url)] }),
  tools: [flagList, flagEvaluate, flagSet],
  async check(context) {
    const namespace = await openNamespace(context);
    await namespace.list({ limit: 1 });
    const { place } = namespace;
    const server = `${describe(context.settings.endpoint)} is v${place.environment ? 2 : 1}`;
    return `${server}, and lists its flags${inEnvironment(place)}`;
  },
});
