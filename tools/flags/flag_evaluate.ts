import * as z from "zod";
import { defineTool, textOrNumber } from "#sdk";
import { fetchJson } from "#clients/http/mod.ts";
import { flagOf, type Flipt, inEnvironment } from "./flag.ts";
import { namespace, openNamespace, requireFlag } from "./namespace.ts";

interface Evaluation {
  enabled?: boolean;
  match?: boolean;
  reason?: string;
  segmentKeys?: string[];
  variantKey?: string;
  variantAttachment?: string;
}

const REASONS: Record<string, string> = {
  match: "a rule or rollout matched",
  default: "nothing matched, so it has the flag's default",
  flag_disabled: "the flag is disabled",
  unknown: "nothing matched",
};

export const flagEvaluate = defineTool({
  name: "flag_evaluate",
  description: "Ask Flipt what value of a feature flag one user or entity gets, and why.",
  effect: "reads",
  input: {
    key: z.string().min(1),
    entity: textOrNumber,
    context: z.record(z.string(), z.unknown()).optional().describe("Its properties, for the segments"),
    namespace,
  },
  positional: ["key", "entity"],
  async run({ key, entity, context = {}, namespace: name }, flipt: Flipt) {
    const namespace = await openNamespace(flipt, name);
    const { environment } = namespace.place;
    const { type } = flagOf(await requireFlag(namespace, key));
    // Flipt takes only texts, and converts them as each constraint needs.
    const texts = Object.entries(context).map((
      [name, value],
    ) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
    const found = await fetchJson<Evaluation>(flipt.settings.endpoint, {
      method: "POST",
      path: `/evaluate/v1/${type}`,
      headers: environment ? { "x-flipt-environment": environment } : {},
      json: {
        environmentKey: environment,
        namespaceKey: namespace.place.namespace,
        flagKey: key,
        entityId: entity,
        context: Object.fromEntries(texts),
      },
      reads: true,
    }, flipt);
    return {
      ...namespace.place,
      key,
      entity,
      value: type === "boolean" ? found.enabled ?? false : found.variantKey || null,
      reason: (found.reason ?? "unknown").replace("_EVALUATION_REASON", "").toLowerCase(),
      segments: found.segmentKeys ?? [],
      attachment: found.variantAttachment || undefined,
    };
  },
  render: ({ key, entity, value, reason, segments, attachment, ...place }) =>
    `${key} is ${value ?? "no variant"} for ${entity}${inEnvironment(place)}: ${REASONS[reason] ?? reason}` +
    `${segments.length ? ` (segment ${segments.join(", ")})` : ""}.${attachment ? `\nAttachment: ${attachment}` : ""}`,
});
