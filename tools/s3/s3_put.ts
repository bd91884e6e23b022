import { lookup } from "mrmime";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { type Context, defineTool, inputFile } from "#sdk";
import { describePlace, objectName } from "./place.ts";
import type { S3Source } from "./source.ts";

export const s3Put = defineTool({
  name: "s3_put",
  description: "Upload a local file (path) or a text (content) to S3, replacing any object with that key.",
  effect: "changes",
  input: { ...objectName, path: inputFile().optional(), content: z.string().optional() },
  positional: ["bucket", "key"],
  async run({ bucket, key, path, content }, context: Context<S3Source>) {
    if ((path === undefined) === (content === undefined)) {
      throw new ToolError(
        "invalid_input",
        "s3_put needs exactly one thing to upload",
        `Give either "path" or "content"`,
      );
    }
    const { putBytes, putFile } = await import("./upload.ts");
    const type = lookup(key) ?? (path ? lookup(path) ?? "application/octet-stream" : "text/plain");
    const target = { place: { bucket, key }, headers: { "content-type": type } };
    const { MAX_SHOWN_BYTES, refuseMasksOver } = await import("./download.ts");
    const bytes = new TextEncoder().encode(content);
    // A larger file cannot be an edited copy of a result.
    const isEditable = path && (await context.stat(path)).bytes <= MAX_SHOWN_BYTES;
    await refuseMasksOver(target.place, isEditable ? await context.read(path) : bytes, context);
    if (path) return { bucket, key, bytes: await putFile(target, path, context) };
    await putBytes(target, bytes, context);
    return { bucket, key, bytes: bytes.length };
  },
  render: (stored) => `Stored ${describePlace(stored)} (${formatBytes(stored.bytes)})`,
});
