import { formatBytes } from "#base/format.ts";
import { type Context, defineTool } from "#sdk";
import { describePlace, objectName } from "./place.ts";
import type { S3Source } from "./source.ts";

export const s3Delete = defineTool({
  name: "s3_delete",
  description: "Delete one S3 object.",
  effect: "changes",
  input: objectName,
  positional: ["bucket", "key"],
  async run({ bucket, key }, context: Context<S3Source>) {
    const { request, requireObject } = await import("./api.ts");
    // S3 reports success for a key that is not there, which would hide a typo.
    const { size } = await requireObject({ bucket, key }, context);
    await (await request({ place: { bucket, key }, method: "DELETE" }, context)).body.cancel();
    return { bucket, key, bytes: size };
  },
  render: (deleted) => `Deleted ${describePlace(deleted)} (${formatBytes(deleted.bytes)})`,
});
