import { defineTool, inputFile, outputFile, password } from "#sdk";
import { openPdf } from "#engines/pdf/open.ts";
import { describeWritten } from "../written.ts";
import { prepareRewrite, saveEdited } from "./save.ts";

export const linearizePdf = defineTool({
  name: "linearize_pdf",
  description: "Rewrite a PDF for fast web view. Do it last.",
  effect: "makes_file",
  input: { path: inputFile(), password, ...outputFile({ suffix: "linearized" }) },
  positional: ["path"],
  async run(input, context) {
    using pdf = await openPdf(input, context);
    const warnings = await pdf.guard(() => prepareRewrite(pdf));
    const bytes = await pdf.guard(() => saveEdited(pdf, ["--linearize"]));
    return { ...await context.publish(bytes), encrypted: pdf.encrypted, warnings };
  },
  render: (data) => describeWritten(data, "Linearized"),
});
