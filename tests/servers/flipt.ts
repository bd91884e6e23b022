// A fake of Flipt v1 or v2. With the data folder, each request and reply is checked against the maker's OpenAPI files.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { DATA } from "../harness.ts";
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

/** Starts a fake. It has `flags`, `faults` against the OpenAPI files, and `env` for toolbox. Use `await using`. */
export function startFlipt(version: 1 | 2) {
  const state = { flags: seed(), faults: [], revision: 1, meddles: false };
  const check = checker(version === 1 ? ["flipt-v1"] : ["flipt-v2", "flipt-v2-environments"], state.faults);
  const service = new FakeService((request) => {
    const reply = request.path.startsWith("/evaluate/")
      ? evaluate(state, request.body)
      : (version === 1 ? v1 : v2)(state, request);
    if (reply && !(reply instanceof Response)) check(request, reply);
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

function checker(files: string[], faults: string[]) {
  if (!DATA) return () => {};
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
  const operations = files.flatMap((file) => {
    const api = load(readFileSync(join(DATA!, `api-specs/${file}.yaml`), "utf8"));
    const { schemas } = api.components;
    // The two kinds of payload do not exclude each other as they are written, and only they may have more keys.
    if (schemas.ResourcePayload) schemas.ResourcePayload = { anyOf: schemas.ResourcePayload.oneOf };
    for (const [name, schema] of Object.entries(schemas)) {
      const isPayload = schemas.ResourcePayload && /^(Flag|Segment|AtType)$/.test(name);
      if (schema.properties && !isPayload) schema.additionalProperties ??= false;
    }
    ajv.addSchema({ paths: api.paths, components: api.components }, file);
    return Object.entries(api.paths).map(([route, methods]) => ({ file, route, methods }));
  });
  return ({ method, path, query, body }, reply) => {
    const verb = method.toLowerCase();
    const found = operations.find(({ route, methods }) =>
      methods[verb] && new RegExp(`^${route.replace(/\{\w+\}/g, "[^/]+")}$`).test(path)
    );
    if (!found) return faults.push(`${method} ${path} is not in the API`);
    const known = (found.methods[verb].parameters ?? []).map(({ name }) => name);
    faults.push(
      ...Object.keys(query).filter((name) => !known.includes(name)).map((name) => `${path} takes no ${name}`),
    );
    const operation = `${found.file}#/paths/${encodeURIComponent(found.route.replaceAll("/", "~1"))}/${verb}`;
    for (const [part, value] of [["requestBody", body], ["responses/200", JSON.parse(JSON.stringify(reply))]]) {
      if (value && !ajv.validate(`${operation}/${part}/content/application~1json/schema`, value)) {
        faults.push(`${method} ${path} ${part}: ${ajv.errorsText()}`);
      }
    }
  };
}
