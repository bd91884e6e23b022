import * as z from "zod";
import { UsageError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import type { SandboxSpec } from "#host/catalog/sandbox_spec.ts";
import { defineCommand } from "../command.ts";

export const permissions = defineCommand({
  name: "permissions",
  description: "Show the exact Deno grant of each toolset that is on, or of one tool or toolset.",
  input: { name: z.string().optional().describe("A tool or a toolset") },
  positional: ["name"],
  run({ name }, invocation) {
    const catalog = invocation.catalog("cli");
    const specs = name === undefined ? catalog.specs : specsNamed(name, catalog);
    const grants = specs.map((spec) => [spec.name, catalog.grantOf(spec)] as const);
    const text = grants.flatMap(([spec, grant]) => [
      spec,
      ...Object.entries(grant).map(([kind, list]) => `  ${kind.padEnd(5)}  ${list.join(", ") || "none"}`),
    ]);
    invocation.print(Object.fromEntries(grants), text.join("\n"));
  },
});

function specsNamed(name: string, catalog: Catalog): SandboxSpec[] {
  const toolset = catalog.toolsets.find((toolset) => toolset.name === name);
  if (toolset) return catalog.sandboxSpecsOf(toolset);
  const spec = catalog.lookUp(name)?.spec;
  if (spec) return [spec];
  const known = [...catalog.toolsets, ...catalog.entries.map(({ tool }) => tool)].map(({ name }) => name);
  throw new UsageError(`There is no tool or toolset "${name}"`, suggest(name, known));
}
