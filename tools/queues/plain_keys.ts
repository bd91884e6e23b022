// Reads keys of any type, a bounded part of each, and never with KEYS.
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { chunks } from "#base/lists.ts";
import { MARK } from "#base/secrets/marks.ts";
import { isCredential } from "#base/secrets/names.ts";
import { describeSource, type Store } from "./redis.ts";

/** One key. `size` counts a string's bytes or a collection's items, of which `value` may hold only the first. */
export interface KeyValue {
  key: string;
  type: string;
  /** Null for a key that does not expire. */
  ttl_seconds: number | null;
  size?: number;
  value: unknown;
  truncated: boolean;
}

/** The keys that match a pattern. `complete` is false when there may be more. */
export interface KeyList {
  keys: string[];
  complete: boolean;
}

type Reader = (store: Store, key: string, limit: number) => Promise<{ size: number; shown: number; value: unknown }>;

const MAX_STRING_BYTES = 64 * 1024;
const MAX_ITEM_CHARS = 2_000;
const KEYS_PER_SCAN = 5_000;
const MAX_SCAN_MS = 20_000;

const READERS: Record<string, Reader> = {
  async string({ redis }, key) {
    const [size, bytes] = await Promise.all([redis.strlen(key), redis.getrangeBuffer(key, 0, MAX_STRING_BYTES - 1)]);
    const text = new TextDecoder().decode(bytes, { stream: bytes.length < size });
    const value = /[\0\ufffd]/.test(text) ? `(binary) ${shorten(bytes.toString("hex"), MAX_ITEM_CHARS)}` : text;
    // The key is the only name that this value has.
    return { size, shown: bytes.length, value: isCredential(key.replace(/\W+/g, "_"), text) ? MARK : value };
  },
  async list({ redis }, key, limit) {
    const [size, items] = await Promise.all([redis.llen(key), redis.lrange(key, 0, limit - 1)]);
    return { size, shown: items.length, value: items.map(item) };
  },
  async set({ redis }, key, limit) {
    const [size, members] = await Promise.all([redis.scard(key), redis.srandmember(key, limit)]);
    return { size, shown: members.length, value: members.sort().map(item) };
  },
  async zset({ redis }, key, limit) {
    const [size, flat] = await Promise.all([redis.zcard(key), redis.zrange(key, 0, String(limit - 1), "WITHSCORES")]);
    const value = chunks(flat, 2).map(([member, score]) => ({ member: item(member), score }));
    return { size, shown: value.length, value };
  },
  async hash({ redis }, key, limit) {
    const flat: string[] = [];
    let cursor = "0";
    do {
      const [next, some] = await redis.hscan(key, cursor, "COUNT", limit);
      flat.push(...some);
      cursor = next;
    } while (cursor !== "0" && flat.length < 2 * limit);
    const value = fieldsOf(flat.slice(0, 2 * limit));
    return { size: await redis.hlen(key), shown: Object.keys(value).length, value };
  },
  async stream({ redis }, key, limit) {
    const [size, entries] = await Promise.all([redis.xlen(key), redis.xrevrange(key, "+", "-", "COUNT", limit)]);
    return { size, shown: entries.length, value: entries.map(([id, flat]) => ({ id, fields: fieldsOf(flat) })) };
  },
};

/** Reads a key: a string's start, or up to `limit` items. A stream gives its newest. */
export async function readKey(store: Store, key: string, limit: number): Promise<KeyValue> {
  const { redis, context: { settings } } = store;
  if (!isInScope(store, key)) {
    throw new ToolError(
      "denied",
      `This source has only the keys under "${settings.prefix}:"`,
      `To read other keys, add a source with no "prefix"`,
    );
  }
  const [type, ttl] = await Promise.all([redis.type(key), redis.ttl(key)]);
  if (type === "none") {
    throw new ToolError("not_found", `${describeSource(settings)} has no key "${key}"`, `Look for it with "match"`);
  }
  const facts = { key, type, ttl_seconds: ttl < 0 ? null : ttl };
  if (!Object.hasOwn(READERS, type)) return { ...facts, value: null, truncated: true };
  const { size, shown, value } = await READERS[type](store, key, limit);
  return { ...facts, size, value, truncated: shown < size };
}

/** Finds up to `limit` keys with SCAN. */
export async function findKeys(store: Store, match: string, limit: number): Promise<KeyList> {
  const end = Date.now() + Math.min(MAX_SCAN_MS, store.context.timeLeft() / 2);
  const found = new Set<string>();
  let cursor = "0";
  do {
    const [next, keys] = await store.redis.scan(cursor, "MATCH", match, "COUNT", KEYS_PER_SCAN);
    for (const key of keys) if (isInScope(store, key)) found.add(key);
    cursor = next;
  } while (cursor !== "0" && found.size <= limit && Date.now() < end);
  return { keys: [...found].sort().slice(0, limit).map(item), complete: cursor === "0" && found.size <= limit };
}

function isInScope({ context: { settings: { prefix } } }: Store, key: string): boolean {
  return prefix === undefined || key.startsWith(`${prefix}:`);
}

function item(text: string): string {
  return shorten(text, MAX_ITEM_CHARS);
}

function fieldsOf(flat: string[]): Record<string, string> {
  return Object.fromEntries(chunks(flat, 2).map((pair) => pair.map(item)));
}
