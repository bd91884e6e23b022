import pMap from "p-map";
import { pageOf } from "#sdk";
import { fetchJson, segment } from "#clients/http/mod.ts";
import type { Flipt, Namespace, RawFlag } from "./flag.ts";

/** v1 keeps a flag's rules and rollouts apart from it, and names variants by id. */
interface StoredFlag extends Omit<RawFlag, "variants" | "defaultVariant"> {
  variants?: { id: string; key: string }[];
  defaultVariant?: { id: string; key: string } | null;
  metadata?: object | null;
}

interface Targeting {
  segmentKey?: string;
  segmentKeys?: string[];
}

interface Step extends Targeting {
  rank?: number;
  distributions?: { variantId: string; rollout?: number }[];
  segment?: Targeting & { value?: boolean } | null;
  threshold?: { percentage?: number; value?: boolean };
}

// The most that the server gives at once.
const PAGE = 100;
const MAX_ITEMS = 10_000;

/** A namespace of Flipt v1. */
export function namespaceV1(flipt: Flipt, name: string): Namespace {
  const { endpoint } = flipt.settings;
  const base = `/api/v1/namespaces/${segment(name)}`;
  const pathOf = (key: string): string => `${base}/flags/${segment(key)}`;
  const stored = (key: string): Promise<StoredFlag> => fetchJson(endpoint, { path: pathOf(key) }, flipt);

  async function collect<Item>(
    path: string,
    field: string,
    most = MAX_ITEMS,
  ): Promise<{ items: Item[]; total: number }> {
    const items: Item[] = [];
    let reply: { nextPageToken?: string; totalCount?: number } & Record<string, unknown> = {};
    do {
      reply = await fetchJson(endpoint, { path, query: { limit: PAGE, pageToken: reply.nextPageToken } }, flipt);
      items.push(...reply[field] as Item[] ?? []);
    } while (reply.nextPageToken && items.length < most);
    return { items, total: Math.max(reply.totalCount ?? 0, items.length) };
  }

  async function withSteps({ defaultVariant, ...flag }: StoredFlag): Promise<RawFlag> {
    const isBoolean = flag.type === "BOOLEAN_FLAG_TYPE";
    // A list of rollouts is called "rules" too.
    const { items } = await collect<Step>(`${pathOf(flag.key)}/${isBoolean ? "rollouts" : "rules"}`, "rules");
    const variantOf = (id: string): string => flag.variants?.find((variant) => variant.id === id)?.key ?? id;
    const steps = items.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0)).map((step) => ({
      ...withSegments(step),
      segment: step.segment ? withSegments(step.segment) : undefined,
      distributions: step.distributions?.map(({ variantId, rollout }) => ({ variant: variantOf(variantId), rollout })),
    }));
    return { ...flag, defaultVariant: defaultVariant?.key, ...isBoolean ? { rollouts: steps } : { rules: steps } };
  }

  return {
    place: { namespace: name },
    siblings: async () =>
      (await collect<{ key: string }>("/api/v1/namespaces", "namespaces")).items.map(({ key }) => key),
    async list(page) {
      const { items: all, total } = await collect<StoredFlag>(
        `${base}/flags`,
        "flags",
        (page.offset ?? 0) + page.limit + 1,
      );
      const { items, next_offset } = pageOf(all, page);
      return { items: await pMap(items, withSteps, { concurrency: 8 }), total, next_offset };
    },
    keys: async () => (await collect<StoredFlag>(`${base}/flags`, "flags")).items.map(({ key }) => key),
    flag: async (key) => withSteps(await stored(key)),
    segment: (key) => fetchJson(endpoint, { path: `${base}/segments/${segment(key)}` }, flipt),
    async toggle(key, enabled) {
      const { name, description, metadata, defaultVariant, enabled: was = false } = await stored(key);
      // A PUT clears each field that it is not given.
      const json = {
        name,
        description,
        enabled,
        metadata: metadata ?? undefined,
        defaultVariantId: defaultVariant?.id,
      };
      if (was !== enabled) await fetchJson(endpoint, { method: "PUT", path: pathOf(key), json }, flipt);
      return was;
    },
  };
}

function withSegments<Part extends Targeting>(part: Part): Part & { segments: string[] } {
  return { ...part, segments: part.segmentKeys?.length ? part.segmentKeys : part.segmentKey ? [part.segmentKey] : [] };
}
