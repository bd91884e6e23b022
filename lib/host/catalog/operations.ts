import * as z from "zod";
import type { ParseRequest } from "#sdk/documents.ts";
import { type AnyTool, defineTool } from "#sdk/tool.ts";
import type { AnyToolset, Resource } from "#sdk/toolset.ts";

/** The tools that a toolset has with these settings, including those that are off. */
export function toolsOf(toolset: AnyToolset, settings: unknown): AnyTool[] {
  return toolset.offer?.(settings) ?? toolset.tools;
}

/** Everything that a toolset's sandbox can run. Resources and checks are wrapped as tools, to share the call path. */
export function operationsOf(toolset: AnyToolset, settings: unknown): AnyTool[] {
  const resources = toolset.resources?.(settings) ?? [];
  return [
    ...toolsOf(toolset, settings),
    ...toolset.commands ?? [],
    ...resources.flatMap((resource) => [readOperation(resource), namesOperation(resource)]),
    checkOperation(toolset),
    backgroundOperation(toolset),
    ...toolset.parseDocument ? [parseOperation(toolset)] : [],
    ...toolset.describe ? [describeOperation(toolset)] : [],
    confinementOperation,
  ];
}

/** Reads a resource. */
export function readOperation(resource: Resource<unknown>): AnyTool {
  return { ...resource.tool, name: resource.uri };
}

/** Lists the names in a family of resources. */
export function namesOperation(resource: Resource<unknown>): AnyTool {
  return defineTool({
    name: `list ${resource.uri}`,
    description: resource.description,
    effect: "reads",
    input: { typed: z.string() },
    run: async ({ typed }, context) => ({ names: await resource.names?.(typed, context) ?? [] }),
    render: () => "",
  });
}

/** Runs a toolset's checks for `toolbox doctor`. */
export function checkOperation(toolset: AnyToolset): AnyTool {
  return defineTool({
    name: `check ${toolset.name}`,
    description: toolset.summary,
    effect: "reads",
    input: {},
    run: async (_input, context) => ({ checks: await toolset.check?.(context) ?? [] }),
    render: () => "",
  });
}

/** Runs one step of a toolset's background work. */
export function backgroundOperation(toolset: AnyToolset): AnyTool {
  return defineTool({
    name: `background work of ${toolset.name}`,
    description: toolset.summary,
    effect: "reads",
    input: { task: z.string() },
    run: async ({ task }, context) => ({
      outcome: await toolset.backgroundStep?.(JSON.parse(task), context) ?? "done",
    }),
    render: () => "",
  });
}

/** Parses a document for another toolset. */
export function parseOperation(toolset: AnyToolset): AnyTool {
  return defineTool({
    name: "parse a document",
    description: toolset.summary,
    effect: "reads",
    input: { request: z.custom<ParseRequest>() },
    run: ({ request }, context) => toolset.parseDocument!(request, context),
    render: () => "",
  });
}

/** Finds out what a toolset needs to know to list its tools. */
export function describeOperation(toolset: AnyToolset): AnyTool {
  return defineTool({
    name: `describe ${toolset.name}`,
    description: toolset.summary,
    effect: "reads",
    input: {},
    run: (_input, context) => toolset.describe!(context),
    render: () => "",
  });
}

/** Reports, from inside a sandbox, which permissions are unrestricted. There should be none. */
export const confinementOperation: AnyTool = defineTool({
  name: "check sandbox",
  description: "",
  effect: "reads",
  input: {},
  run: () => ({
    unlimited: (["read", "write", "net", "run", "env", "ffi"] as const).filter((name) =>
      Deno.permissions.querySync({ name }).state === "granted"
    ),
  }),
  render: () => "",
});
