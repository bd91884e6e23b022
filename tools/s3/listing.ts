import { unescape } from "node:querystring";
import { Buffer } from "node:buffer";
import { type Call, childrenOf, requestXml, textOf } from "./api.ts";

/** An object, or with no size a folder: the start that several keys share. */
export interface Entry {
  key: string;
  bytes?: number;
  modified?: string;
}

interface Listing {
  bucket: string;
  prefix: string;
  recursive: boolean;
  offset: number;
  limit: number;
}

const KEYS_PER_REPLY = 1_000;

/** The names of the buckets, up to `most` or a little past it. */
export async function listBuckets(call: Call, most: number): Promise<string[]> {
  const names: string[] = [];
  let token: string | undefined;
  do {
    const reply = await requestXml("ListAllMyBucketsResult", { query: { "continuation-token": token } }, call);
    names.push(...childrenOf(childrenOf(reply, "Buckets")[0], "Bucket").map((bucket) => textOf(bucket, "Name")));
    token = textOf(reply, "ContinuationToken");
  } while (token && names.length < most);
  return names;
}

/** A page of what starts with a prefix, in the order of keys. No more is asked of the server than the page needs. */
export async function listObjects(
  { bucket, prefix, recursive, offset, limit }: Listing,
  call: Call,
): Promise<{ objects: Entry[]; truncated: boolean }> {
  const objects: Entry[] = [];
  let [seen, token] = [0, undefined as string | undefined];
  do {
    const query = {
      "list-type": 2,
      "encoding-type": "url",
      prefix,
      delimiter: recursive ? undefined : "/",
      "max-keys": Math.min(offset + limit + 1 - seen, KEYS_PER_REPLY),
      "continuation-token": token,
    };
    const reply = await requestXml("ListBucketResult", { place: { bucket }, query }, call);
    const decode = (key: string): string => textOf(reply, "EncodingType") ? unescape(key.replaceAll("+", " ")) : key;
    const entries: Entry[] = [
      ...childrenOf(reply, "CommonPrefixes").map((folder) => ({ key: decode(textOf(folder, "Prefix")) })),
      ...childrenOf(reply, "Contents").map((object) => (
        {
          key: decode(textOf(object, "Key")),
          bytes: Number(textOf(object, "Size")),
          modified: textOf(object, "LastModified"),
        }
      )),
    ].sort((a, b) => Buffer.compare(Buffer.from(a.key), Buffer.from(b.key)));
    objects.push(...entries.slice(Math.max(offset - seen, 0)));
    seen += entries.length;
    token = textOf(reply, "IsTruncated") === "true" ? textOf(reply, "NextContinuationToken") : undefined;
  } while (token && objects.length <= limit);
  return { objects: objects.slice(0, limit), truncated: objects.length > limit };
}
