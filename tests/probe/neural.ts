// A toolset that runs the OCR model's detector on a blank picture, to try the ONNX runtime inside a sandbox.
import { join } from "node:path";
import * as z from "zod";
import { findModel } from "#sdk/models.ts";
import { defineToolset } from "#sdk/toolset.ts";

export const neural = defineToolset({
  name: "neural",
  summary: "Runs a model.",
  on: ["neural"],
  sections: { neural: z.boolean().optional() },
  configure: (_, host) => ({ model: host.model("ocr") }),
  grant: ({ model }) => ({ read: model.folders }),
  tools: [{
    name: "detect_blank",
    description: "detect_blank",
    effect: "reads",
    input: {},
    async run(_, { settings }) {
      const folder = findModel(settings.model);
      if (!folder) return { found: false };
      const { loadOnnx, openSession } = await import("#engines/onnx/runtime.ts");
      const onnx = await loadOnnx();
      const session = await openSession(onnx, await Deno.readFile(join(folder, "PP-OCRv6_det_small.onnx")));
      const blank = new onnx.Tensor("float32", new Float32Array(3 * 64 * 96).fill(1), [1, 3, 64, 96]);
      const [map] = Object.values(await session.run({ [session.inputNames[0]]: blank }));
      return { found: true, shape: map.dims, hasText: Math.max(...map.data) > 0.3 };
    },
    render: () => "",
  }],
});
