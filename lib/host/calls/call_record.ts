import { messageOf, ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { isRecord } from "#base/json.ts";
import { MASK } from "#base/secrets/marks.ts";
import type { Masker } from "#base/secrets/masker.ts";
import { isCredential, isSecretName } from "#base/secrets/names.ts";
import { schemaOf } from "#sdk/schema.ts";
import type { AnyTool } from "#sdk/tool.ts";
import { appendRecord, type AuditRecord } from "../audit/trail.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Call } from "./call.ts";

const MAX_TEXT = 500;
const MAX_ITEMS = 20;
const MAX_DEPTH = 3;
const MAX_ARGUMENTS_CHARS = 4_000;

let warned = false;

/** The audit record of one call. */
export class CallRecord {
  #started = performance.now();
  #record: AuditRecord;

  constructor(private catalog: Catalog, call: Pick<Call, "name" | "arguments" | "target" | "declared">) {
    const { caller: { face, token }, config: { masker } } = catalog;
    const tool = (call.target ?? catalog.lookUp(call.name))?.tool;
    const shown = call.declared ?? (tool ? plainArgumentsOf(tool) : []);
    const bounded = summarize(showingOnly(shown, call.arguments), masker, MAX_DEPTH);
    const json = JSON.stringify(bounded) ?? "";
    this.#record = {
      id: crypto.randomUUID().slice(-12),
      time: new Date().toISOString(),
      caller: token ? `${face}:${token.name}` : face,
      tool: tool?.name ?? shorten(masker.text(call.name), 100),
      arguments: json.length > MAX_ARGUMENTS_CHARS ? { "…": shorten(json, MAX_ARGUMENTS_CHARS) } : bounded,
      outcome: "started",
      milliseconds: 0,
    };
  }

  /** Records a change before it starts, and throws if it cannot. */
  begin(): void {
    try {
      appendRecord(this.catalog.config.places.data, this.#record, { durable: true });
    } catch (error) {
      throw new ToolError(
        "unavailable",
        `Nothing was changed, because the audit trail cannot be written (${messageOf(error)})`,
        `Make ${this.catalog.config.places.data} writable, or set XDG_DATA_HOME`,
      );
    }
  }

  /** Records how the call ended. If this fails, the caller still gets the result. */
  end(outcome: string, files: string[]): void {
    const milliseconds = Math.round((performance.now() - this.#started) * 10) / 10;
    const record = { ...this.#record, outcome, milliseconds, ...files.length > 0 && { files } };
    try {
      appendRecord(this.catalog.config.places.data, record, { durable: false });
    } catch (error) {
      if (!warned) console.error(`toolbox: the audit trail cannot be written: ${messageOf(error)}`);
      warned = true;
    }
  }
}

function plainArgumentsOf({ input }: AnyTool): string[] {
  return Object.entries(schemaOf(input).properties).filter(([, { secret }]) => !secret).map(([name]) => name);
}

/** Masks the values of undeclared arguments, because an unknown name may be a mistyped secret one. */
function showingOnly(names: string[], given: unknown): unknown {
  if (!isRecord(given)) return MASK;
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, names.includes(name) ? value : MASK]));
}

function summarize(value: unknown, masker: Masker, depth: number): unknown {
  const text = (whole: string): string => shorten(masker.text(whole, "records"), MAX_TEXT);
  if (typeof value === "string") return text(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return "…";
  const inner = (item: unknown): unknown => summarize(item, masker, depth - 1);
  if (!isRecord(value)) return Object.values(value).slice(0, MAX_ITEMS).map(inner);
  const entries = Object.entries(value).slice(0, MAX_ITEMS);
  const isSecret = (name: string, item: unknown): boolean =>
    isSecretName(name) || typeof item === "string" && isCredential(name, item);
  return Object.fromEntries(entries.map(([name, item]) => [text(name), isSecret(name, item) ? MASK : inner(item)]));
}
