import { plural } from "#base/format.ts";
import { defineService } from "#sdk";
import { hostAndPort } from "#clients/http/mod.ts";
import { addressesOf } from "./regions.ts";
import { s3Delete } from "./s3_delete.ts";
import { s3Get } from "./s3_get.ts";
import { s3List } from "./s3_list.ts";
import { s3Presign } from "./s3_presign.ts";
import { s3Put } from "./s3_put.ts";
import { resolveS3, s3Keys, type S3Source } from "./source.ts";

export const s3 = defineService({
  name: "s3",
  summary: "Objects in S3 or MinIO.",
  content: "prose",
  keys: s3Keys,
  resolve: resolveS3,
  grant: ({ endpoint }: S3Source) => ({ net: addressesOf(endpoint.url).map(hostAndPort) }),
  tools: [s3List, s3Get, s3Presign, s3Put, s3Delete],
  async check(context) {
    const { listBuckets } = await import("./listing.ts");
    const { url } = context.settings.endpoint;
    try {
      return `${url} has ${plural((await listBuckets(context, 1_000)).length, "bucket")}`;
    } catch (error) {
      // Keys that are limited to one bucket cannot list buckets, and that is not a problem.
      if (!/\(AccessDenied\)/.test(String(error))) throw error;
      return `${url} answers, and does not let this login list its buckets`;
    }
  },
});
