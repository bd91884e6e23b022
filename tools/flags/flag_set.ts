import * as z from "zod";
import { defineTool } from "#sdk";
import { flagOf, type Flipt, inEnvironment } from "./flag.ts";
import { namespace, openNamespace, requireFlag } from "./namespace.ts";

export const flagSet = defineTool({
  name: "flag_set",
  description: "Turn a Flipt feature flag on or off, and change nothing else about it.",
  effect: "changes",
  input: { key: z.string().min(1), enabled: z.boolean(), namespace },
  positional: ["key", "enabled"],
  async run({ key, enabled, namespace: name }, flipt: Flipt) {
    const namespace = await openNamespace(flipt, name);
    const { rollouts } = flagOf(await requireFlag(namespace, key));
    const changed = await namespace.toggle(key, enabled) !== enabled;
    return { ...namespace.place, key, enabled, changed, rollouts };
  },
  render: ({ key, enabled, changed, rollouts, ...place }) =>
    `${key} ${changed ? "is now" : "was already"} ${enabled ? "enabled" : "disabled"}${inEnvironment(place)}.` +
    (rollouts.length ? ` That is only its default, and its rollouts still come first: ${rollouts.join("; ")}` : ""),
});
