import * as z from "zod";
import { formatBytes } from "#base/format.ts";
import { defineTool, inputFile, outputFile, password } from "#sdk";
import { openPdf } from "#engines/pdf/open.ts";
import { describeWritten } from "../written.ts";

/** With less saved than this, the caller wants to know why. */
const SMALL_SAVING = 0.1;

export const compressPdf = defineTool({
  name: "compress_pdf",
  description: "Shrink a PDF. Images go to 150 dpi, or 96 with smallest.",
  effect: "makes_file",
  input: {
    path: inputFile(),
    level: z.enum(["lossless", "balanced", "smallest"]).default("balanced"),
    password,
    ...outputFile({ suffix: "compressed" }),
  },
  positional: ["path"],
  async run(input, context) {
    using pdf = await openPdf(input, context);
    const { compress } = await import("./compress/compress.ts");
    const { file, ...rest } = await pdf.guard(() => compress(pdf, input.level, context));
    return { ...await context.publish(file), bytes_before: pdf.bytes.length, encrypted: pdf.encrypted, ...rest };
  },
  render(data) {
    const saved = 1 - data.bytes / data.bytes_before;
    const summary = saved > 0
      ? `Compressed from ${formatBytes(data.bytes_before)}, ${Math.floor(100 * saved)}% smaller`
      : "It cannot be made smaller at this level, so this is a copy";
    const parts = Object.entries(data.space).filter(([, bytes]) => bytes > 0).sort(([, a], [, b]) => b - a)
      .map(([kind, bytes]) => `${kind} ${formatBytes(bytes)}`);
    return describeWritten(data, summary, saved < SMALL_SAVING ? [`The space goes to: ${parts.join(", ")}.`] : []);
  },
});
