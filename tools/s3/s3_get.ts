import * as z from "zod";
import { formatBytes } from "#base/format.ts";
import { toSecond } from "#base/format_time.ts";
import { type Context, defineTool, offset, optionalOutput } from "#sdk";
import { describePlace, objectName } from "./place.ts";
import type { S3Source } from "./source.ts";

export const s3Get = defineTool({
  name: "s3_get",
  description: "Read an S3 object's text, size and type, or download it. A PDF or Office file comes as Markdown.",
  effect: "makes_file",
  input: {
    ...objectName,
    range: z.string().optional().describe("Bytes, like 0-999, or -500 for the last"),
    offset,
    ...optionalOutput("Save it here"),
  },
  positional: ["bucket", "key"],
  paged: "text",
  async run({ bucket, key, range, offset, output }, context: Context<S3Source>) {
    const { readPart, save } = await import("./download.ts");
    const place = { bucket, key };
    if (output) return save(place, range, context);
    const part = await readPart(place, range, context);
    return range ? part : (await import("./document.ts")).asDocument(part, { place, offset }, context);
  },
  render(data, place) {
    if ("output" in data) return `Wrote ${data.output} (${formatBytes(data.bytes)})`;
    const { size, content_type, modified, start, end, text, hex, next_range, warnings = [] } = data;
    const facts = [formatBytes(size), content_type, modified && toSecond(modified)].filter(Boolean).join(", ");
    const head = `${describePlace(place)}: ${facts}`;
    const notes = warnings.map((warning) => `\n[${warning}]`).join("");
    if (text === undefined) {
      return `${head}${notes}\nIt is binary, or not UTF-8; pass "output" to save it. From byte ${start}: ${hex}`;
    }
    const part = end - start < size ? `; bytes ${start}-${end - 1} of ${size}` : "";
    return `${head}${part}${notes}\n${text}${next_range ? `\n[More: call again with range="${next_range}"]` : ""}`;
  },
});
