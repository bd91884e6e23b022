import { ToolError } from "#base/errors.ts";
import { pageOf } from "#sdk";
import { fetchJson, refusalIn, segment } from "#clients/http/mod.ts";
import type { Flipt, Namespace, Place, RawFlag, RawSegment } from "./flag.ts";

const FLAG = "flipt.core.Flag";

/** A namespace of Flipt v2, where a flag is one resource with its rules and rollouts inside. */
export function namespaceV2(flipt: Flipt, place: Place & { environment: string }): Namespace {
  const { endpoint } = flipt.settings;
  const namespaces = `/api/v2/environments/${segment(place.environment)}/namespaces`;
  const base = `${namespaces}/${segment(place.namespace)}/resources`;
  const resource = <Payload>(
    type: string,
    key: string,
  ): Promise<{ resource: { payload: Payload }; revision: string }> =>
    fetchJson(endpoint, { path: `${base}/${type}/${segment(key)}` }, flipt);
  // The server has no pages here.
  const all = async (): Promise<RawFlag[]> => {
    const { resources = [] } = await fetchJson<{ resources?: { payload: RawFlag }[] }>(endpoint, {
      path: `${base}/${FLAG}`,
    }, flipt);
    return resources.map(({ payload }) => payload);
  };
  return {
    place,
    async siblings() {
      const { items = [] } = await fetchJson<{ items?: { key: string }[] }>(endpoint, { path: namespaces }, flipt);
      return items.map(({ key }) => key);
    },
    list: async (page) => pageOf(await all(), page),
    keys: async () => (await all()).map(({ key }) => key),
    flag: async (key) => (await resource<RawFlag>(FLAG, key)).resource.payload,
    segment: async (key) => (await resource<RawSegment>("flipt.core.Segment", key)).resource.payload,
    async toggle(key, enabled) {
      const { resource: { payload }, revision } = await resource<RawFlag>(FLAG, key);
      const was = payload.enabled ?? false;
      const json = { key, revision, payload: { ...payload, "@type": FLAG, enabled } };
      if (was !== enabled) {
        await fetchJson(endpoint, { method: "PUT", path: base, json }, flipt).catch((error) =>
          explainConflict(error, place.environment)
        );
      }
      return was;
    },
  };
}

function explainConflict(error: unknown, environment: string): never {
  if (refusalIn(error).status !== 409) throw error;
  throw new ToolError(
    "unavailable",
    `Someone changed the environment "${environment}" meanwhile, so the flag was left as it is`,
    "Call again",
  );
}
