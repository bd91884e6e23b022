import { toFailure, ToolError } from "#base/errors.ts";
import type { Catalog } from "./catalog/catalog.ts";
import { keepDescription } from "./catalog/descriptions.ts";
import { describeOperation } from "./catalog/operations.ts";
import type { SandboxSpec } from "./catalog/sandbox_spec.ts";
import { CallFiles } from "./files/call_files.ts";
import { Sandboxes } from "./sandbox/sandboxes.ts";

/** A user's module that never finishes loading must not hold up the start for longer. */
const PATIENCE_SECONDS = 20;

/** Asks sandboxes what their tools are, for the next catalog that is made. */
export async function describeTools(specs: SandboxSpec[], catalog: Catalog): Promise<void> {
  const sandboxes = new Sandboxes(catalog);
  await Promise.all(specs.map(async (spec) => {
    const description = await describe(spec, sandboxes, catalog).then(
      (value) => ({ value }),
      (error) => ({ failure: toFailure(error) }),
    );
    keepDescription(spec.toolset.undescribed!(spec.settings)!, description, catalog.config.places.cache);
  }));
  await sandboxes.close();
}

async function describe(spec: SandboxSpec, sandboxes: Sandboxes, { policy, config }: Catalog): Promise<unknown> {
  const tool = describeOperation(spec.toolset);
  const files = new CallFiles(tool, {}, { policy, typed: false, served: [], cache: spec.cache });
  const controller = new AbortController();
  const late = new ToolError(
    "timeout",
    `${spec.name} did not load in ${PATIENCE_SECONDS} s`,
    "Move slow work into run",
  );
  const timer = setTimeout(() => controller.abort(late), PATIENCE_SECONDS * 1000);
  try {
    const job = { tool: tool.name, input: {}, deadline: Date.now() + PATIENCE_SECONDS * 1000, maxChars: Infinity };
    const { json } = await sandboxes.run(spec, job, { files, signal: controller.signal, progress() {} });
    // The description goes into the tool list, so it is masked.
    return JSON.parse(config.masker.text(json));
  } finally {
    clearTimeout(timer);
    await files.close();
  }
}
