// Runs a module's code, which happens only in its sandbox.
import { fileURLToPath } from "node:url";
import { messageOf, ToolError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import { programFolder } from "#base/self.ts";
import type { Context } from "#sdk";
import type { Values } from "../declaration.ts";
import { load } from "./load.ts";
import type { Module } from "./sources.ts";

interface Exported extends Record<string, unknown> {
  run(values: Values, context: { env: Record<string, string>; signal: AbortSignal }): unknown;
}

/** The file and line of a frame. One of evaluated code reads `at eval (file:///a.ts, <anonymous>:3:7)`. */
const STACK_FRAME = /^\s+at .*?(file:\/\/[^\s,]+?)(?:, <anonymous>)?:(\d+):\d+\)?$/gm;

/** What the module exports about itself, for the host to check. */
export function describeModule(module: Module, context: Context): Promise<object> {
  return withPlace(module, async () => {
    const { exported: { description, params, write }, hashes } = await open(module, context);
    return { description, params, write, hashes };
  });
}

/** Calls the module's `run`. */
export function runModule(module: Module, values: Values, context: Context): Promise<{ result: unknown }> {
  return withPlace(module, async () => {
    const { exported } = await open(module, context);
    const result = await exported.run(values, { env: module.env, signal: context.signal }) ?? null;
    if (typeof result === "string") return { result };
    const json = JSON.stringify(result, (_key, value) => typeof value === "bigint" ? String(value) : value) ?? "null";
    // Only text can be paged, so long JSON is returned as text.
    return { result: json.length > context.maxChars ? json : JSON.parse(json) };
  });
}

async function open(module: Module, context: Context): Promise<{ exported: Exported; hashes: object }> {
  const { exports: { default: exported }, hashes } = await load(module.file, context);
  if (isRecord(exported) && typeof exported.run === "function") return { exported: exported as Exported, hashes };
  const remedy = "End it with: export default { description, params, run(args, { env }) {…} }";
  throw new ToolError("invalid_input", `${module.file} exports no object with a run function`, remedy);
}

/** Adds the file and line to any error that the user's code throws. */
async function withPlace<Result>({ file }: Module, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ToolError) throw error;
    const frames = [...String((error as Error)?.stack).matchAll(STACK_FRAME)]
      .map(([, url, line]) => `${fileURLToPath(url)}:${line}`);
    const place = frames.find((frame) => !frame.startsWith(programFolder)) ?? file;
    const [, kind, target] = /Requires (\w+) access(?: to ("[^"]*"))?/.exec(messageOf(error)) ?? [];
    if (!kind) throw new ToolError("unavailable", `${place}: ${messageOf(error)}`, "");
    const remedy = /^(net|read)$/.test(kind) ? `Add it to "allow.${kind}"` : `"allow" grants only net and read`;
    throw new ToolError("denied", `${place}: the module has no ${kind} access${target ? ` to ${target}` : ""}`, remedy);
  }
}
