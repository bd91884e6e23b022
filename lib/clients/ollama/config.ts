import * as z from "zod";
import { type Failure, toFailure } from "#base/errors.ts";
import { configPath, configSecret } from "#sdk/config_keys.ts";
import type { Grant, Host } from "#sdk/toolset.ts";
import { type Endpoint, endpointFrom, hostAndPort } from "../http/mod.ts";

const DEFAULT_PORT = 11434;

/** The `[ollama]` section, for a toolset's `sections`. */
export const ollamaSection = z.strictObject({
  url: z.string().optional().describe("Ollama's address. OLLAMA_URL, else OLLAMA_HOST, beats it"),
  token: configSecret.optional().describe("A bearer token, for a proxy in front of Ollama"),
  ca: configPath.optional().describe("A private certificate authority, as PEM"),
}).optional();

/** Where Ollama is. A wrong address is kept as a `problem`, so that it fails only the calls that need a model. */
export type OllamaSettings = { endpoint: Endpoint } | { problem: Failure };

/** The settings that the environment and an `[ollama]` section give. */
export function configureOllama(section: z.output<typeof ollamaSection>, host: Host): OllamaSettings {
  const unset = host.unset(["ollama"]);
  if (unset) return { problem: unset };
  const url = clientAddress(host.env("OLLAMA_URL") ?? host.env("OLLAMA_HOST") ?? section?.url ?? "");
  try {
    return { endpoint: endpointFrom({ service: "Ollama", variable: "OLLAMA_URL" }, { ...section, url }, host) };
  } catch (error) {
    return { problem: toFailure(error) };
  }
}

/**
 * The URL to call, from an address in any form that Ollama's own programs accept, such as "box", ":8080" or "0.0.0.0".
 */
export function clientAddress(typed: string): string {
  const [, scheme, authority, path] = /^(\w+:\/\/)?([^/]*)(.*)$/s.exec(typed.trim().replace(/^["']|["']$/g, ""))!;
  const bracketed = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(authority) ? `[${authority}]` : authority;
  // The daemon listens on every address, but a client has to pick one.
  const place = bracketed.replace(/^(0\.0\.0\.0|\[::\]|)(?=:|$)/, "127.0.0.1");
  const port = scheme || /:\d+$/.test(place) ? "" : `:${DEFAULT_PORT}`;
  // The address is often copied from another program's settings, which include the API's path.
  return `${scheme ?? "http://"}${place}${port}${path.replace(/\/(v1|api(\/(generate|chat|embed))?)\/?$/, "")}`;
}

/** What a sandbox that calls Ollama must be granted: its host and port. */
export function ollamaGrant(settings: OllamaSettings): Pick<Grant, "net"> {
  return { net: "endpoint" in settings ? [hostAndPort(settings.endpoint.url)] : [] };
}
