import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { fileError } from "#base/paths.ts";
import { secretKindOf, secretRefusal, SNIFFED_BYTES } from "#base/secrets/files.ts";
import { type Admitted, requireKind } from "#sdk/file_info.ts";
import type { ReadOptions } from "#sdk/tool.ts";

/** The largest number of bytes that one read returns to a tool. */
const MAX_READ_BYTES = 256 * 1024 * 1024;

/** Reads a regular file, or a range of it. */
export async function readFile(file: Admitted, options: ReadOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  const { bytes } = requireKind(file, "file");
  const { start = 0, length = Infinity, maxBytes = Infinity } = options;
  const wanted = Math.max(Math.min(length, bytes - start), 0);
  if (bytes > maxBytes || wanted > MAX_READ_BYTES) {
    const limit = formatBytes(Math.min(maxBytes, MAX_READ_BYTES));
    const happened = `${file.path} is ${formatBytes(bytes)}, past the limit of ${limit}`;
    throw new ToolError("too_large", happened, "Split it, or give a smaller file");
  }
  try {
    using handle = await Deno.open(file.real);
    if (secretKindOf(file.real, new TextDecoder().decode(await readRange(handle, 0, SNIFFED_BYTES)))) {
      throw secretRefusal(file.path);
    }
    return await readRange(handle, start, wanted);
  } catch (error) {
    throw fileError(error, file.path);
  }
}

async function readRange(handle: Deno.FsFile, start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const buffer = new Uint8Array(length);
  handle.seekSync(start, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < length) {
    const count = await handle.read(buffer.subarray(filled));
    if (count === null) return buffer.slice(0, filled);
    filled += count;
  }
  return buffer;
}
