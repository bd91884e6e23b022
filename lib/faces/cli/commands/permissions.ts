import * as z from "zod";
import { UsageError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import type { Unit } from "#host/catalog/sandbox_spec.ts";
import { defineCommand } from "../command.ts";

export const permissions = defineCommand({
  name: "permissions",
  description: "Show the exact Deno grant of each toolset that is on, or of one tool or toolset.",
  input: { name: z.string().optional().describe("A tool or a toolset") },
  positional: ["name"],
  run({ name }, invocation) {
    const catalog = invocation.catalog("cli");
    const units = name === undefined ? catalog.units : unitsNamed(name, catalog);
    const grants = units.map((unit) => [unit.name, catalog.grantOf(unit)] as const);
    const text = grants.flatMap(([unit, grant]) => [
      unit,
      ...Object.entries(grant).map(([kind, list]) => `  ${kind.padEnd(5)}  ${list.join(", ") || "none"}`),
    ]);
    invocation.print(Object.fromEntries(grants), text.join("\n"));
  },
});

function unitsNamed(name: string, catalog: Catalog): Unit[] {
  const toolset = catalog.toolsets.find((toolset) => toolset.name === name);
  if (toolset) return catalog.unitsOf(toolset);
  const unit = catalog.lookUp(name)?.unit;
  if (unit) return [unit];
  const known = [...catalog.toolsets, ...catalog.entries.map(({ tool }) => tool)].map(({ name }) => name);
  throw new UsageError(`There is no tool or toolset "${name}"`, suggest(name, known));
}
