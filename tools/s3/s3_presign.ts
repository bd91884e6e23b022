import { ToolError } from "#base/errors.ts";
import { toSecond } from "#base/format_time.ts";
import { durationSeconds } from "#base/parse_time.ts";
import { type Context, defineTool, textOrNumber } from "#sdk";
import { objectName } from "./place.ts";
import type { S3Source } from "./source.ts";

const WEEK_SECONDS = 7 * 86_400;

export const s3Presign = defineTool({
  name: "s3_presign",
  description: "Make a temporary link with which anyone can download an S3 object.",
  effect: "reads",
  input: {
    ...objectName,
    expires: textOrNumber.optional()
      .describe("Like 15m or 7d; 1h by default"),
  },
  positional: ["bucket", "key"],
  async run({ bucket, key, expires = "1h" }, context: Context<S3Source>) {
    const seconds = Math.round(Number(expires) || (durationSeconds(expires) ?? 0));
    if (seconds < 1 || seconds > WEEK_SECONDS) {
      throw new ToolError(
        "invalid_input",
        `"expires" is not a time of up to 7 days`,
        `Give seconds, or one such as "15m"`,
      );
    }
    const { presign, requireObject } = await import("./api.ts");
    await requireObject({ bucket, key }, context);
    const url = await presign({ bucket, key }, seconds, context.settings);
    return { url, expires: new Date(Date.now() + seconds * 1000).toISOString() };
  },
  render: ({ url, expires }) => `${url}\nIt expires at ${toSecond(expires)}.`,
});
