// A fake of Flipt v1 or v2. tests/data_sets checks its requests and replies against the maker's OpenAPI files.
import { FakeService } from "./fake_service.ts";

const BETA = {
  key: "beta",
  name: "Beta",
  matchType: "ALL_MATCH_TYPE",
  constraints: [{ type: "STRING_COMPARISON_TYPE", property: "plan", operator: "eq", value: "beta" }],
};

// As in Flipt, a branch inherits "default" from its base, and may be listed ahead of it.
const ENVIRONMENTS = [
  { key: "trial", default: true, configuration: { ref: "flipt/live/trial", base: "live" } },
  { key: "staging", configuration: { ref: "main", directory: "staging" } },
  { key: "live", default: true, configuration: { ref: "main", base: "" } },
];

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
  const state = {
    flags: seed(),
    exchanges: [],
    revision: 1,
    meddles: false,
    environments: ENVIRONMENTS,
    otherFlags: {},
  };
  const service = new FakeService((request) => {
    const reply = request.path.startsWith("/evaluate/")
      ? evaluate(state, request.body)
      : (version === 1 ? v1 : v2)(state, request);
    if (reply && !(reply instanceof Response)) state.exchanges.push(structuredClone({ request, reply }));
    return reply;
  });
  return Object.assign(service, { state, env: { FLIPT_URL: service.url, FLIPT_TOKEN: service.token } });
}

/** `state.flags` are those of v1, and of the environment "live". Each other environment has its own. */
function flagsIn(state, environment = "live") {
  return environment === "live" ? state.flags : state.otherFlags[environment] ??= seed();
}

function evaluate(state, { environmentKey, flagKey, context }) {
  const flag = flagsIn(state, environmentKey).find(({ key }) => key === flagKey);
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

const NAMESPACES = [{ key: "default" }, { key: "billing" }];

function v1({ flags }, { method, path, query, body }) {
  if (path === "/api/v1/namespaces") return { namespaces: NAMESPACES };
  // Any other namespace has no flags, whether or not it exists.
  if (/^\/api\/v1\/namespaces\/(?!default\/)\w+\/flags$/.test(path)) return { flags: [] };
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
  if (path === "/api/v2/environments") return { environments: state.environments };
  if (path.endsWith("/namespaces")) return { items: NAMESPACES };
  if (/\/namespaces\/(?!default\/)\w+\/resources\/[^/]+$/.test(path)) return { resources: [] };
  const [whole, environment, type, key] =
    /^\/api\/v2\/environments\/(\w+)\/namespaces\/default\/resources\/?([^/]*)\/?(.*)$/.exec(path) ?? [];
  const resource = (payload, type = "flipt.core.Flag") => ({
    key: payload.key,
    payload: { "@type": type, ...payload },
  });
  const revision = String(state.revision);
  if (state.meddles) state.revision++;
  if (!whole) return undefined;
  const flags = flagsIn(state, environment);
  if (method === "PUT") {
    if (body.revision !== revision) return Response.json({ code: 10, message: "revision conflict" }, { status: 409 });
    const { "@type": _, ...flag } = body.payload;
    flags[flags.findIndex((old) => old.key === body.key)] = flag;
    return { resource: resource(flag), revision: String(++state.revision) };
  }
  if (!key) return { resources: flags.map((flag) => resource(flag)), revision };
  const found = type === "flipt.core.Segment" ? BETA : flags.find((flag) => flag.key === key);
  return found && { resource: resource(found, type), revision };
}
