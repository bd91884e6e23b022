import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { type Schema, schemaOf } from "#sdk/schema.ts";
import type { AnyTool } from "#sdk/tool.ts";

// These keys are left out of the list. They are still enforced, but a model does not need them, and some clients reject
// them.
const UNLISTED_KEYS = ["$schema", "path", "secret", "propertyNames", "minLength", "maxLength", "minItems", "maxItems"];
const HELP_KEYS = ["description", "maximum"];

/** A tool as `tools/list` gives it. */
export function listingOf({ name, description, effect, destructive, openWorld = false, input }: AnyTool): ListedTool {
  return {
    name,
    description,
    inputSchema: portable(schemaOf(input)) as ListedTool["inputSchema"],
    annotations: effect === "reads"
      ? { readOnlyHint: true, openWorldHint: openWorld }
      : { readOnlyHint: false, destructiveHint: destructive ?? effect === "changes", openWorldHint: openWorld },
  };
}

/** A schema in the short, plain form that every client takes. */
function portable(schema: Schema): Schema {
  const { properties, items, additionalProperties: values, anyOf, helpOnly, ...rest } = schema;
  const isListed = ([key, value]: [string, unknown]): boolean =>
    !UNLISTED_KEYS.includes(key) && !(helpOnly && HELP_KEYS.includes(key)) &&
    Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER &&
    !(key === "minimum" && (value === 0 || value === 1));
  const each = (all: Record<string, Schema>): Record<string, Schema> =>
    Object.fromEntries(Object.entries(all).map(([name, inner]) => [name, portable(inner)]));
  return {
    ...Object.fromEntries(Object.entries(rest).filter(isListed)),
    ...properties && { properties: each(properties) },
    ...items && { items: portable(items) },
    ...typeof values === "object" && Object.keys(values).length > 0 && { additionalProperties: portable(values) },
    ...anyOf && { anyOf: anyOf.map(portable) },
  };
}
