import { type Failure, toFailure, ToolError, UsageError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import type { Content } from "#base/secrets/content.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { dataHoldsMask, maskRefusal } from "#base/secrets/write_back.ts";
import { MAX_TIMER_MS } from "#sdk/deadline.ts";
import type { AnyTool, Attachment } from "#sdk/tool.ts";
import { parseArguments } from "#sdk/validate.ts";
import type { Catalog, Entry, Target } from "../catalog/catalog.ts";
import type { SandboxSpec } from "../catalog/sandbox_spec.ts";
import { CallFiles } from "../files/call_files.ts";
import type { Progress } from "../sandbox/messages.ts";
import { restoreRuntime } from "../sandbox/runtime.ts";
import { Sandboxes } from "../sandbox/sandboxes.ts";
import { fitMarked, renderBounded } from "./bound.ts";
import { CallRecord } from "./call_record.ts";

/** One call. `target` is for operations that are not listed as tools, such as the read of a resource. */
export interface Call {
  name: string;
  arguments: unknown;
  target?: Target;
  /** The names of its arguments, if it is not a tool. The audit trail keeps the values of these only. */
  declared?: string[];
  signal?: AbortSignal;
  progress?(progress: Progress): void;
}

/** How a call ended, masked and bounded. */
export interface Outcome {
  text: string;
  data: Record<string, unknown>;
  images: Attachment[];
  failure?: Failure & { wrongCall: boolean };
}

// Some clients give up after 60 s.
const DEFAULT_TIMEOUT_SECONDS = 55;
const DEFAULT_MAX_CHARS = 20_000;

/** The one path of every call: validate, check paths, run in the sandbox, publish, render, mask, bound and audit. */
export class Calls {
  /** The longest text that this caller gets. */
  readonly maxChars: number;
  #sandboxes: Sandboxes;
  #underWay = new Set<Promise<Outcome>>();

  constructor(readonly catalog: Catalog) {
    const { caller, options, config } = catalog;
    this.maxChars = caller.face === "cli"
      ? Infinity
      : options.maxOutputChars ?? config.values.max_output_chars ?? DEFAULT_MAX_CHARS;
    this.#sandboxes = new Sandboxes(catalog);
  }

  /** Never throws: a failure is an outcome too. */
  call(call: Call): Promise<Outcome> {
    const outcome = this.#audited(call, (record, written) => this.#run(call, record, written))
      .finally(() => this.#underWay.delete(outcome));
    this.#underWay.add(outcome);
    return outcome;
  }

  /** Masks, bounds and audits a text that needs no sandbox, such as a prompt. */
  answer(call: Call, write: () => string): Promise<Outcome> {
    return this.#audited(call, () => {
      const marked = this.catalog.config.masker.mark(write(), "prose");
      const text = fitMarked(marked, this.maxChars, "Raise max_output_chars for the rest");
      return { text, data: {}, images: [] };
    });
  }

  /** Whether a call is under way. */
  get busy(): boolean {
    return this.#underWay.size > 0;
  }

  async #audited(
    call: Call,
    work: (record: CallRecord, written: string[]) => Outcome | Promise<Outcome>,
  ): Promise<Outcome> {
    try {
      // Deleting the cache also deletes the masking rules, and the audit trail must not be written without them.
      await restoreRuntime();
      await loadTokenRules();
    } catch (error) {
      return this.#failed(error, undefined);
    }
    const record = new CallRecord(this.catalog, call);
    const written: string[] = [];
    try {
      const outcome = await work(record, written);
      record.end("ok", written);
      return outcome;
    } catch (error) {
      const outcome = this.#failed(error, call.target ?? this.catalog.lookUp(call.name));
      record.end(call.signal?.aborted ? "cancelled" : outcome.failure!.code, written);
      return outcome;
    }
  }

  #failed(error: unknown, called: Target | Entry | undefined): Outcome {
    const { code, message: whole } = toFailure(error);
    const room = Math.min(this.maxChars, DEFAULT_MAX_CHARS) - "ERROR: ".length;
    const marked = this.catalog.config.masker.mark(
      whole,
      called?.spec && contentFrom(called.tool, called.spec) === "records" ? "records" : "prose",
    );
    const message = fitMarked(marked, room, "The rest is left out");
    const failure = { code, message, wrongCall: error instanceof UsageError };
    return { text: `ERROR: ${message}`, data: { error: { code, message } }, images: [], failure };
  }

  /** Ends every sandbox, and waits for the calls that this stops to clean up. */
  async close(): Promise<void> {
    await this.#sandboxes.close();
    await Promise.all(this.#underWay);
  }

  async #run(call: Call, record: CallRecord, written: string[]): Promise<Outcome> {
    const { catalog, maxChars } = this;
    const { masker } = catalog.config;
    const { spec, tool } = call.target ?? catalog.find(call.name);
    const checked = parseArguments(tool, call.arguments);
    if (spec.problem) throw ToolError.from(spec.problem);
    refuseMasks(tool, checked);
    const files = new CallFiles(tool, checked, {
      policy: catalog.policy,
      typed: catalog.caller.face === "cli",
      base: catalog.caller.face === "http" ? catalog.workspace.roots[0] : undefined,
      served: spec.toolset.serves?.(spec.settings) ?? [],
      cache: spec.cache,
    });
    if (tool.effect === "changes" || tool.effect === "stores" || files.outputs?.planned) record.begin();

    using deadline = deadlineFor({ spec, tool }, this.#secondsFor(spec), call.signal);
    try {
      const job = { tool: tool.name, input: files.input, deadline: deadline.time, maxChars };
      const progress = (report: Progress): void => call.progress?.(masker.data(report));
      const { json, images } = await this.#sandboxes.run(spec, job, { files, signal: deadline.signal, progress });
      const data = masker.markData(JSON.parse(json), contentFrom(tool, spec));
      // The data is already masked. `render` adds only toolbox's own words, so the rules for prose are enough.
      const mark = (text: string): string => masker.mark(text, "prose");
      const isCompact = catalog.caller.face !== "cli";
      const result = renderBounded(tool, { data, input: files.input }, { maxChars, isCompact, mark });
      if (files.outputs?.planned) {
        if (call.signal?.aborted) throw deadline.signal.reason;
        written.push(...await files.outputs.commit());
      }
      return { ...result, images };
    } finally {
      await files.close();
    }
  }

  #secondsFor({ toolset, settings }: SandboxSpec): number {
    const { options, config, caller } = this.catalog;
    if (options.timeout !== undefined) return options.timeout;
    if (caller.face === "cli") return Infinity;
    return Math.max(toolset.timeout?.(settings) ?? 0, config.values.timeout ?? 0) || DEFAULT_TIMEOUT_SECONDS;
  }
}

function contentFrom(tool: AnyTool, spec: SandboxSpec): Content {
  return tool.content ?? spec.toolset.content ?? "records";
}

/**
 * Stops a mask from reaching a service, a file that is replaced, or the fields of a form. The tools that write to
 * toolbox's own store can compare with what is stored, so they decide for themselves.
 */
function refuseMasks({ effect }: AnyTool, input: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(input)) {
    const replaces = effect === "changes" || effect === "makes_file" && (input.overwrite === true || isRecord(value));
    if (replaces && dataHoldsMask(value)) throw maskRefusal(`"${name}"`);
  }
}

/** A signal that aborts, with the error to report, on a cancel or when the time is up. */
function deadlineFor(
  { tool }: Target,
  seconds: number,
  cancelled?: AbortSignal,
): Disposable & { signal: AbortSignal; time: number } {
  const controller = new AbortController();
  const cancel = (): void => controller.abort(new ToolError("unavailable", "The call was cancelled", "Call again"));
  const expire = (): void => {
    const remedy = tool.effect === "changes"
      ? "The change may have been made all the same, so look before you repeat it"
      : "Ask for less at once, or raise --timeout";
    controller.abort(new ToolError("timeout", `${tool.name} did not finish in ${seconds} s`, remedy));
  };
  const timer = seconds * 1000 < MAX_TIMER_MS ? setTimeout(expire, seconds * 1000) : undefined;
  if (cancelled?.aborted) cancel();
  cancelled?.addEventListener("abort", cancel);
  return {
    signal: controller.signal,
    time: Date.now() + seconds * 1000,
    [Symbol.dispose]() {
      clearTimeout(timer);
      cancelled?.removeEventListener("abort", cancel);
    },
  };
}
