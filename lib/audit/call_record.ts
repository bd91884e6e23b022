import type { Catalog } from "../catalog.ts";
import { messageOf, ToolError } from "../errors.ts";
import { shorten } from "../format.ts";
import { isSecretName, MASK, type Masker } from "../mask.ts";
import { isRecord, schemaOf } from "../schema.ts";
import { appendRecord, type AuditRecord } from "./trail.ts";

const MAX_TEXT = 500;
const MAX_ITEMS = 20;
const MAX_DEPTH = 3;
const MAX_ARGUMENTS_CHARS = 4_000;

let warned = false;

/** The audit trail's account of one call. */
export class CallRecord {
  #started = performance.now();
  #record: AuditRecord;

  constructor(private catalog: Catalog, tool: string, given: unknown) {
    const { caller: { face, token }, config: { masker } } = catalog;
    const entry = catalog.lookUp(tool);
    const properties = entry ? Object.entries(schemaOf(entry.tool.input).properties) : [];
    const hidden = properties.filter(([, { secret }]) => secret).map(([name]) => name);
    const bounded = summarize(given, { masker, hidden }, MAX_DEPTH);
    const json = JSON.stringify(bounded) ?? "";
    this.#record = {
      id: crypto.randomUUID().slice(-12),
      time: new Date().toISOString(),
      caller: token ? `${face}:${token.name}` : face,
      tool: entry?.tool.name ?? shorten(masker.text(tool), 100),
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

  /** Records how the call ended. Its answer stands even if that fails. */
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

function summarize(value: unknown, secrets: { masker: Masker; hidden: string[] }, depth: number): unknown {
  const text = (whole: string): string => shorten(secrets.masker.text(whole), MAX_TEXT);
  if (typeof value === "string") return text(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return "…";
  const inner = (item: unknown): unknown => summarize(item, secrets, depth - 1);
  if (!isRecord(value)) return Object.values(value).slice(0, MAX_ITEMS).map(inner);
  const isSecret = (name: string): boolean => secrets.hidden.includes(name) || isSecretName(name);
  const entries = Object.entries(value).slice(0, MAX_ITEMS);
  return Object.fromEntries(entries.map(([name, item]) => [text(name), isSecret(name) ? MASK : inner(item)]));
}
