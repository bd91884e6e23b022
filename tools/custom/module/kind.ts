import type { Kind } from "../declaration.ts";
import type { Module } from "./sources.ts";

/** A tool made from a TypeScript file. */
export const module: Kind<Module, { result: unknown }> = {
  grant: ({ net, read }) => ({ net, read }),
  paged: "result",
  run: async (module, { values }, context) => (await import("./run.ts")).runModule(module, values, context),
  render: ({ result }) => typeof result === "string" ? result : result === null ? "Done" : JSON.stringify(result),
  async check(module, context) {
    await (await import("./run.ts")).describeModule(module, context);
    return `${module.file} loads; it was not run`;
  },
};
