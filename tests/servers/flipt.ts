// A fake of Flipt v1 or v2. tests/data_sets checks its requests and replies against the maker's OpenAPI files.
import { FakeService } from "./fake_service.ts";

const BETA = {
  key: "beta",
  name: "Beta",
  matchType: "ALL_MATCH_TYPE",
  constraints: [{ type: "STRING_COMPARISON_TYPE", property: "plan", operator: "eq", value: "beta" }],
};

/** Flags as v2 writes them: "new-encoder" is boolean, "codec" has variants, and 120 more fill several pages. */
function seed() {
  const boolean = (key, more = {}) => ({ key, name: key, type: "BOOLEAN_FLAG_TYPE", enabled: false, ...more });
  const rollouts = [
    { type: "SEGMENT_ROLLOUT_TYPE", segment: { segments: ["beta"], value: true } },
    { type: "THRESHOLD_ROLLOUT_TYPE", threshold: { percentage: 0, value: true } },
  ];
  return [
    boolean("new-encoder", { description: "The faster encoder", rollouts }),
    {
      key: "codec",
      name: "Codec",
      description: "Which codec",
      type: "VARIANT_FLAG_TYPE",
      enabled: true,
      metadata: { owner: "video" },
      variants: [{ key: "av1" }, { key: "h264" }],
      defaultVariant: "h264",
      rules: [{ segments: ["beta"], distributions: [{ variant: "av1", rollout: 100 }] }],
    },
    ...Array.from({ length: 120 }, (_, number) => boolean(`spare-${number}`)),
  ];
}

/** Starts a fake. It has `flags`, the `exchanges` that succeeded, and `env` for toolbox. Use `await using`. */
export function startFlipt(version: 1 | 2) {
  const state = { flags: seed(), exchanges: [], revision: 1, meddles: false };
  const service = new FakeService((request) => {
    const reply = request.path.startsWith("/evaluate/")
      ? evaluate(state, request.body)
      : (version === 1 ? v1 : v2)(state, request);
    if (reply && !(reply instanceof Response)) state.exchanges.push(structuredClone({ request, reply }));
    return reply;
  });
  return Object.assign(service, { state, env: { FLIPT_URL: service.url, FLIPT_TOKEN: service.token } });
}

function evaluate({ flags }, { flagKey, context }) {
  const flag = flags.find(({ key }) => key === flagKey);
  const match = context.plan === "beta";
  const found = {
    flagKey,
    reason: `${match ? "MATCH" : "DEFAULT"}_EVALUATION_REASON`,
    segmentKeys: match ? ["beta"] : [],
  };
  if (flag.type === "BOOLEAN_FLAG_TYPE") return { ...found, enabled: match || flag.enabled };
  if (!flag.enabled) return { flagKey, match: false, reason: "FLAG_DISABLED_EVALUATION_REASON" };
  return { ...found, match, variantKey: match ? "av1" : flag.defaultVariant };
}

function v1({ flags }, { method, path, query, body }) {
  const [, kind, key, part] = /^\/api\/v1\/namespaces\/default\/(\w+)\/?([^/]*)\/?(\w*)$/.exec(path) ?? [];
  const variant = (key) => key && { id: `id-${key}`, key };
  const stored = ({ rules: _rules, rollouts: _rollouts, ...flag }) => (
    { ...flag, variants: flag.variants?.map(({ key }) => variant(key)), defaultVariant: variant(flag.defaultVariant) }
  );
  if (kind === "segments") return BETA;
  if (kind && !key) {
    const start = Number(query.pageToken ?? 0);
    const end = start + Math.min(Number(query.limit ?? 25), 100);
    return {
      flags: flags.slice(start, end).map(stored),
      nextPageToken: end < flags.length ? String(end) : "",
      totalCount: flags.length,
    };
  }
  const flag = flags.find((flag) => flag.key === key);
  if (!flag) return undefined;
  if (part) {
    const steps = (flag[part] ?? []).map(({ segments, distributions, segment, ...step }, at) => ({
      ...step,
      rank: at + 1,
      segmentKey: segments?.[0],
      segment: segment && { segmentKeys: segment.segments, value: segment.value },
      distributions: distributions?.map(({ variant, rollout }) => ({ variantId: `id-${variant}`, rollout })),
    }));
    return { rules: steps };
  }
  if (method === "PUT") {
    const { name, description, enabled, metadata, defaultVariantId } = body;
    Object.assign(flag, {
      name,
      description,
      enabled,
      metadata,
      defaultVariant: defaultVariantId?.slice("id-".length),
    });
  }
  return stored(flag);
}

function v2(state, { method, path, body }) {
  if (path === "/api/v2/environments") return { environments: [{ key: "staging" }, { key: "live", default: true }] };
  const [whole, type, key] =
    /^\/api\/v2\/environments\/live\/namespaces\/default\/resources\/?([^/]*)\/?(.*)$/.exec(path) ?? [];
  const resource = (payload, type = "flipt.core.Flag") => ({
    key: payload.key,
    payload: { "@type": type, ...payload },
  });
  const revision = String(state.revision);
  if (state.meddles) state.revision++;
  if (!whole) return undefined;
  if (method === "PUT") {
    if (body.revision !== revision) return Response.json({ code: 10, message: "revision conflict" }, { status: 409 });
    const { "@type": _, ...flag } = body.payload;
    state.flags = state.flags.map((old) => old.key === body.key ? flag : old);
    return { resource: resource(flag), revision: String(++state.revision) };
  }
  if (!key) return { resources: state.flags.map((flag) => resource(flag)), revision };
  const found = type === "flipt.core.Segment" ? BETA : state.flags.find((flag) => flag.key === key);
  return found && { resource: resource(found, type), revision };
}
