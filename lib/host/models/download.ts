import { messageOf, ToolError } from "#base/errors.ts";
import type { ModelFile } from "./manifest.ts";

/** A download is given up when nothing has arrived for this long. */
const STALL_MS = 60_000;
const HUGGING_FACE = "https://huggingface.co";

/** The source of a download, and its progress callback. */
export interface DownloadOptions {
  /** Takes the place of the hub's scheme and host. */
  mirror?: string;
  stallMs?: number;
  /** Called with the number of bytes received so far. */
  onProgress?(bytes: number): void;
}

/** An HTTP error that a retry will not fix. */
export class WrongFile extends ToolError {}

/** The address to fetch a file from. Hugging Face's own tools take a mirror from HF_ENDPOINT, so this does too. */
function addressOf({ url }: ModelFile, mirror?: string): URL {
  const { origin, pathname } = new URL(url);
  const base = mirror ?? (origin === HUGGING_FACE && Deno.env.get("HF_ENDPOINT") || origin);
  const address = URL.parse(base.replace(/\/+$/, "") + pathname);
  if (address && /^https?:$/.test(address.protocol)) return address;
  throw new ToolError("invalid_input", "The mirror is not an http or https address", "Give one like https://host/path");
}

/** Fetches what a partial file still lacks. When the connection breaks, it asks for the rest. */
export async function download(file: ModelFile, part: string, options: DownloadOptions): Promise<void> {
  const address = addressOf(file, options.mirror);
  using output = await Deno.open(part, { create: true, append: true });
  const size = (): number => output.statSync().size;
  while (size() < file.bytes) {
    const before = size();
    const fault = await fetchRest({ file, address, output }, options).catch((error) => {
      if (error instanceof ToolError || error.code === "ENOSPC") throw error;
      return causeOf(error);
    });
    // Retry only while each attempt brings more bytes.
    if (size() > before) continue;
    if (fault === undefined) throw wrongFile(file, address, "too short");
    const remedy = "Run the command again to resume, or fetch the files elsewhere and pass --from FOLDER";
    throw new ToolError("unavailable", `${file.name} cannot be downloaded from ${address.host} (${fault})`, remedy);
  }
  await output.sync();
}

async function fetchRest(
  { file, address, output }: { file: ModelFile; address: URL; output: Deno.FsFile },
  { stallMs = STALL_MS, onProgress }: DownloadOptions,
): Promise<void> {
  let done = output.statSync().size;
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(new Error(`nothing arrived for ${stallMs / 1000} s`)), stallMs);
  let timer = watch();
  try {
    const headers = { "accept-encoding": "identity", ...done > 0 && { range: `bytes=${done}-` } };
    const response = await fetch(address, { headers, signal: stall.signal });
    if (response.status === 416) throw wrongFile(file, address, "too short");
    if (!response.ok || !response.body) throw new Error(`it answered ${response.status}`);
    // A server without range support sends the whole file.
    if (response.status !== 206) await output.truncate(done = 0);
    const length = response.headers.get("content-length");
    if (response.status === 200 && length && Number(length) !== file.bytes) {
      throw wrongFile(file, address, "of the wrong size");
    }
    for await (const chunk of response.body) {
      clearTimeout(timer);
      timer = watch();
      done += chunk.length;
      if (done > file.bytes) throw wrongFile(file, address, "too long");
      for (let written = 0; written < chunk.length;) written += await output.write(chunk.subarray(written));
      onProgress?.(done);
    }
  } finally {
    clearTimeout(timer);
    stall.abort();
  }
}

function wrongFile({ name }: ModelFile, { host }: URL, fault: string): WrongFile {
  const remedy = "Try another --mirror, or pass --from FOLDER";
  return new WrongFile("unavailable", `The ${name} that ${host} sends is ${fault}, so nothing was kept`, remedy);
}

/** The end of a network error's message. Its start repeats the address, which may hold a mirror's password. */
function causeOf(error: unknown): string {
  return messageOf((error as Error).cause ?? error).replace(/^.*\bhttps?:\/\/\S+ /s, "");
}
