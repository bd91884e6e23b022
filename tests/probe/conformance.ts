// The tools, resources and prompts that the MCP conformance suite calls by name.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { defineToolset } from "#sdk/toolset.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

function tool(name, run, input = {}) {
  const running = async (given, context) => ({ text: await run(context, given) ?? "Done" });
  return { name, description: name, effect: "reads" as const, input, run: running, render: ({ text }) => text };
}

function resource(uri, input) {
  const reader = tool("read", (_, { name }) => `The text of ${name ?? uri}`, input);
  return { uri, name: uri, description: uri, mimeType: "text/plain", tool: reader };
}

function prompt(name, names) {
  const text = (values) => `Asked with ${Object.values(values).join(" and ") || "nothing"}`;
  return { name, description: name, arguments: names.map((name) => ({ name, description: name })), text };
}

export const conformance = defineToolset({
  name: "conformance",
  summary: "What the conformance suite calls.",
  on: ["conformance"],
  sections: {},
  configure: () => ({}),
  grant: () => ({}),
  tools: [
    tool("test_simple_text", () => "Some text"),
    tool("test_image_content", ({ attach }) => {
      attach({ bytes: Uint8Array.fromBase64(PIXEL), mimeType: "image/png" });
    }),
    tool("test_error_handling", () => Promise.reject(new ToolError("unavailable", "It failed", "Do not call it"))),
    tool("test_tool_with_progress", async ({ progress }) => {
      for (const done of [0, 50, 100]) await sleep(120).then(() => progress(done, 100));
      await sleep(120);
    }),
  ],
  resources: () => [resource("test://static-text", {}), resource("test://template/{name}/data", { name: z.string() })],
  prompts: () => [prompt("test_simple_prompt", []), prompt("test_prompt_with_arguments", ["arg1", "arg2"])],
});
