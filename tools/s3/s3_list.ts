import * as z from "zod";
import { formatBytes, plural } from "#base/format.ts";
import { toSecond } from "#base/format_time.ts";
import { type Context, defineTool, pageOf, paging } from "#sdk";
import type { Entry } from "./listing.ts";
import { describePlace } from "./place.ts";
import type { S3Source } from "./source.ts";

const FEW = 100;

export const s3List = defineTool({
  name: "s3_list",
  description: "List S3 buckets, or the objects under a prefix with their sizes. Many objects are folded into folders.",
  effect: "reads",
  input: {
    bucket: z.string().optional(),
    prefix: z.string().max(1_024).optional(),
    recursive: z.boolean().optional().describe("Never fold"),
    ...paging(FEW, 10_000),
  },
  positional: ["bucket", "prefix"],
  paged: ["objects", "buckets"],
  async run({ bucket, prefix = "", recursive, limit, offset = 0 }, context: Context<S3Source>) {
    const { listBuckets, listObjects } = await import("./listing.ts");
    if (!bucket) {
      const { items, next_offset } = pageOf(await listBuckets(context, offset + limit + 1), { limit, offset });
      return { buckets: items, next_offset };
    }
    // A few objects are shown whole, which saves a call for each folder.
    recursive ??= !(await listObjects({ bucket, prefix, recursive: true, offset: 0, limit: FEW }, context)).truncated;
    const page = await listObjects({ bucket, prefix, recursive, offset, limit }, context);
    return { ...page, next_offset: page.truncated ? offset + limit : undefined };
  },
  render(data, { bucket = "", prefix, offset }) {
    if (data.buckets) return [plural(data.buckets.length, "bucket"), ...data.buckets].join("\n");
    const { objects, truncated } = data;
    const place = describePlace({ bucket, key: prefix });
    if (objects.length === 0) return `Nothing ${offset ? "more " : ""}starts with ${place}`;
    const files = objects.filter(({ bytes }) => bytes !== undefined);
    const counts = [
      files.length &&
      `${plural(files.length, "object")} of ${formatBytes(files.reduce((sum, { bytes }) => sum + bytes!, 0))}`,
      files.length < objects.length && plural(objects.length - files.length, "folder"),
    ].filter(Boolean).join(" and ");
    return [`${place}: ${counts}${truncated ? ", and there are more" : ""}`, ...objects.map(describe)].join("\n");
  },
});

function describe({ key, bytes, modified = "" }: Entry): string {
  const name = /\p{Cc}|^\s|\s$/u.test(key) ? JSON.stringify(key) : key;
  return bytes === undefined ? name : `${name}  ${formatBytes(bytes)}  ${toSecond(modified)}`;
}
