import { splitOffNote } from "#base/secrets/marks.ts";
import type { Attachment } from "#sdk/tool.ts";
import { Calls, type Outcome } from "#host/calls/call.ts";
import type { Catalog, Target } from "#host/catalog/catalog.ts";
import type { Invocation } from "./command.ts";
import { progressBar } from "./progress_bar.ts";

const STOP_SIGNALS = { SIGINT: 130, SIGTERM: 143 } as const;

/** One call, as it was typed. */
export interface TypedCall {
  name: string;
  target?: Target;
  given: unknown;
  check: boolean;
}

/** Makes one call, prints its outcome, and returns the exit code. */
export async function runTool(call: TypedCall, catalog: Catalog, invocation: Invocation): Promise<number> {
  const { name, target, given, check } = call;
  const stop = new AbortController();
  for (const [signal, code] of Object.entries(STOP_SIGNALS)) {
    Deno.addSignalListener(signal as Deno.Signal, () => stop.abort(code));
  }
  const calls = new Calls(catalog);
  let outcome: Outcome;
  {
    using bar = progressBar();
    outcome = await calls.call({ name, target, arguments: given, signal: stop.signal, progress: bar.draw });
  }
  await calls.close();
  if (outcome.failure) {
    printFailure(outcome, invocation.options.json);
    return stop.signal.reason ?? (outcome.failure.wrongCall ? 2 : 1);
  }
  const images = await Promise.all(outcome.images.map(saveImage));
  // A command such as `context export` prints a document, which must still parse.
  const { text, note } = target ? splitOffNote(outcome.text) : { text: outcome.text };
  if (note) console.error(`${note}. Name an output file to get the real values.`);
  const lines = [text, ...images.map((path) => `Image: ${path}`)];
  invocation.print({ ...outcome.data, ...images.length > 0 && { images } }, lines.join("\n"));
  return check && !(target ?? catalog.find(name)).tool.healthy?.(outcome.data) ? 3 : 0;
}

/** Prints a failure's text on stderr, and with `--json` its data on stdout. */
export function printFailure({ data, text }: { data: unknown; text: string }, json: boolean): void {
  if (json) console.log(JSON.stringify(data, null, 2));
  console.error(text);
}

/** A terminal shows no picture, so it gets the path of one. */
async function saveImage({ bytes, mimeType }: Attachment): Promise<string> {
  const path = await Deno.makeTempFile({ prefix: "toolbox-", suffix: mimeType === "image/png" ? ".png" : ".jpg" });
  await Deno.writeFile(path, bytes);
  return path;
}
