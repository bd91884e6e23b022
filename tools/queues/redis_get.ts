import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { formatDuration, plural } from "#base/format.ts";
import { type Context, defineTool, paging, textOrNumber } from "#sdk";
import type { KeyList, KeyValue } from "./plain_keys.ts";
import type { RedisSource } from "./source.ts";

export const redisGet = defineTool({
  name: "redis_get",
  description: "Read a plain Redis key of any type, with its TTL; or find keys.",
  effect: "reads",
  input: {
    key: textOrNumber.optional(),
    match: z.string().min(1).max(1_000).optional().describe("A pattern, like session:*"),
    limit: paging(50).limit,
  },
  positional: ["key"],
  narrow: `Lower "limit"`,
  async run({ key, match, limit }, context: Context<RedisSource>) {
    if ((key === undefined) === (match === undefined)) {
      throw new ToolError("invalid_input", "redis_get needs one thing to look for", `Give either "key" or "match"`);
    }
    const { findKeys, readKey, withRedis } = await import("./reads.ts");
    return withRedis<KeyValue | KeyList>(
      context,
      (store) => key ? readKey(store, key, limit) : findKeys(store, match!, limit),
    );
  },
  render: (data) => "keys" in data ? describeKeys(data) : describeValue(data),
});

function describeKeys({ keys, complete }: KeyList): string {
  const rest = complete ? "" : `, and there may be more. Narrow "match", or raise "limit"`;
  return [plural(keys.length, "key") + rest, ...keys].join("\n");
}

function describeValue({ key, type, ttl_seconds, size, value, truncated }: KeyValue): string {
  const expiry = ttl_seconds === null ? "no expiry" : `expires in ${formatDuration(ttl_seconds)}`;
  if (size === undefined) return `${key}: ${type}, ${expiry}. A value of this type cannot be shown.`;
  const amount = plural(size, type === "string" ? "byte" : "item") + (truncated ? " (not all shown)" : "");
  return `${key}: ${type}, ${amount}, ${expiry}\n${typeof value === "string" ? value : JSON.stringify(value)}`;
}
