import * as z from "zod";
import { formatBytes } from "#base/format.ts";
import { toSecond } from "#base/format_time.ts";
import { type Context, defineTool, optionalOutput } from "#sdk";
import { describePlace, objectName } from "./place.ts";
import type { S3Source } from "./source.ts";

export const s3Get = defineTool({
  name: "s3_get",
  description: "Read an S3 object's text, size and type, or download it. A binary one is described.",
  effect: "makes_file",
  input: {
    ...objectName,
    range: z.string().optional().describe("Bytes, like 0-999, or -500 for the last"),
    ...optionalOutput("Save it here"),
  },
  positional: ["bucket", "key"],
  narrow: "Ask for a smaller range",
  async run({ bucket, key, range, output }, context: Context<S3Source>) {
    const { readPart, save } = await import("./download.ts");
    return output ? save({ bucket, key }, range, context) : readPart({ bucket, key }, range, context);
  },
  render(data, place) {
    if ("output" in data) return `Wrote ${data.output} (${formatBytes(data.bytes)})`;
    const { size, content_type, modified, start, end, text, hex, next_range } = data;
    const facts = [formatBytes(size), content_type, modified && toSecond(modified)].filter(Boolean).join(", ");
    const head = `${describePlace(place)}: ${facts}`;
    if (text === undefined) {
      return `${head}\nIt is binary, or not UTF-8; pass "output" to save it. From byte ${start}: ${hex}`;
    }
    const part = end - start < size ? `; bytes ${start}-${end - 1} of ${size}` : "";
    return `${head}${part}\n${text}${next_range ? `\n[More: call again with range="${next_range}"]` : ""}`;
  },
});
