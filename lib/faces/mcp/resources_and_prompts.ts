import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { splitOffNote } from "#base/secrets/marks.ts";
import type { Calls, Outcome } from "#host/calls/call.ts";
import { Prompts } from "./prompts.ts";
import { describe, Resources } from "./resources.ts";

const MAX_COMPLETIONS = 100;

/** Registers the handlers for resources, prompts and argument completion. */
export function serveResourcesAndPrompts(server: Server, current: () => Promise<Calls>): void {
  const offered = async (): Promise<{ resources: Resources; prompts: Prompts }> => {
    const calls = await current();
    const resources = new Resources(calls);
    return { resources, prompts: new Prompts(calls, resources) };
  };

  server.setRequestHandler("resources/list", async () => ({ resources: await (await offered()).resources.list() }));
  server.setRequestHandler("resources/templates/list", async () => ({
    resourceTemplates: (await offered()).resources.families.map(({ resource }) => {
      const { uri: uriTemplate, ...rest } = describe(resource);
      return { uriTemplate, ...rest };
    }),
  }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }, { mcpReq }) => {
    const { resources } = await offered();
    const outcome = await resources.read(uri, mcpReq.signal);
    if (outcome.failure?.code === "not_found") throw new ResourceNotFoundError(uri, outcome.text);
    const { text, note } = splitOffNote(textOf(outcome));
    const notes = note ? [{ uri, mimeType: "text/plain", text: note }] : [];
    return { contents: [{ uri, mimeType: outcome.mimeType, text }, ...notes] };
  });

  server.setRequestHandler("prompts/list", async () => ({ prompts: await (await offered()).prompts.list() }));
  server.setRequestHandler("prompts/get", async ({ params: { name, arguments: values = {} } }, { mcpReq }) => {
    const { prompts } = await offered();
    const text = textOf(await prompts.get(name, values, mcpReq.signal));
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });

  server.setRequestHandler("completion/complete", async ({ params: { ref, argument } }) => {
    const { resources, prompts } = await offered();
    const family = resources.families.find(({ resource }) => "uri" in ref && resource.uri === ref.uri);
    const values = "name" in ref
      ? prompts.choices(ref.name, argument.name, argument.value)
      : (family ? await resources.names(family, argument.value) : []).map(({ name }) => name);
    return { completion: { values: values.slice(0, MAX_COMPLETIONS), hasMore: values.length >= MAX_COMPLETIONS } };
  });
}

/** Only a tool's result can carry a failure, so here it is an error of the protocol. */
function textOf({ text, failure }: Outcome): string {
  if (!failure) return text;
  const isCallers = ["invalid_input", "not_found", "denied"].includes(failure.code);
  throw new ProtocolError(isCallers ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError, text);
}
