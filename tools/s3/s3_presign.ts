import { ToolError } from "#base/errors.ts";
import { toSecond } from "#base/format_time.ts";
import { durationSeconds } from "#base/parse_time.ts";
import { type Context, defineTool, textOrNumber } from "#sdk";
import { objectName } from "./place.ts";
import type { S3Source } from "./source.ts";

const WEEK_SECONDS = 7 * 86_400;
/** No temporary keys from Amazon last longer. */
const LONGEST_SESSION_MS = 36 * 3_600_000;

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
    // A link ends with the keys that signed it.
    const { credentials, keysExpire } = context.settings;
    const asked = Date.now() + seconds * 1000;
    const keysEnd = credentials?.sessionToken ? keysExpire ?? Date.now() + LONGEST_SESSION_MS : Infinity;
    return {
      url,
      expires: new Date(Math.min(asked, keysEnd)).toISOString(),
      ...keysEnd < asked && { shortened: true },
      ...credentials?.sessionToken && !keysExpire && { may_end_sooner: true },
    };
  },
  render({ url, expires, shortened, may_end_sooner }) {
    const end = toSecond(expires);
    if (may_end_sooner) {
      return `${url}\nIt expires with the temporary keys that signed it, often within an hour, and by ${end} at the latest.`;
    }
    return `${url}\nIt expires at ${end}${shortened ? ", with the temporary keys that signed it" : ""}.`;
  },
});
