import * as z from "zod";
import { plural, shorten } from "#base/format.ts";
import { defineTool, paging } from "#sdk";
import { unlessRefused } from "#clients/http/mod.ts";
import { describePlace, type Flag, flagOf, type Flipt, type RawSegment, segmentsOf } from "./flag.ts";
import { namespace, openNamespace, requireFlag, requireNamespace } from "./namespace.ts";

export const flagList = defineTool({
  name: "flag_list",
  description:
    "List Flipt feature flags with their state, rules and rollouts; or one flag, with who is in its segments.",
  effect: "reads",
  input: { key: z.string().optional(), namespace, ...paging(50, 500) },
  positional: ["key"],
  paged: "flags",
  async run({ key, namespace: name, ...page }, flipt: Flipt) {
    const namespace = await openNamespace(flipt, name);
    const { place } = namespace;
    const segments: { key: string; members: string }[] = [];
    if (!key) {
      const { items, ...rest } = await namespace.list(page);
      if (rest.total === 0) await requireNamespace(namespace);
      return { ...place, flags: items.map(flagOf), segments, ...rest };
    }
    const flag = await requireFlag(namespace, key);
    for (const key of segmentsOf(flag)) {
      segments.push({ key, members: membersOf(await unlessRefused(namespace.segment(key))) });
    }
    return { ...place, flags: [flagOf(flag)], segments, total: 1 };
  },
  render: ({ flags, segments, total, ...place }) =>
    [
      `${plural(total, "flag")} in ${describePlace(place)}`,
      ...flags.map(describe),
      ...segments.map(({ key, members }) => `segment ${key}: ${members}`),
    ].join("\n"),
});

function membersOf(segment: RawSegment | undefined): string {
  if (!segment) return "(it cannot be read)";
  const tests = (segment.constraints ?? []).map(({ property, operator, value = "" }) =>
    `${property} ${operator} ${shorten(value, 300)}`.trim()
  );
  return tests.join(segment.matchType === "ANY_MATCH_TYPE" ? " or " : " and ") || "everyone";
}

function describe({ key, type, enabled, description, variants, default_variant, rules, rollouts }: Flag): string {
  const kind = type === "boolean" ? "boolean" : `variants ${variants.join(", ") || "none"}`;
  const otherwise = type === "boolean" ? rollouts.length > 0 && String(enabled) : default_variant;
  const about = description ? ` ${shorten(description.replace(/\s+/g, " "), 200)}` : "";
  return [
    `${key}: ${enabled ? "enabled" : "disabled"} (${kind})${about}`,
    ...rules,
    ...rollouts,
    ...otherwise ? [`otherwise → ${otherwise}`] : [],
  ].join("\n  ");
}
