import { Buffer } from "node:buffer";
import { ToolError } from "#base/errors.ts";

/** A line of a container's output, with its time as RFC 3339 in UTC, to the nanosecond. */
export interface Entry {
  time: string;
  text: string;
}

const HEADER_BYTES = 8;
const DAEMON_ERROR = 3;
// The daemon splits lines at 16 KB, so a much larger frame means that the stream is not in this format.
const MAX_FRAME_BYTES = 16 * 1024 * 1024;
const MAX_LINE_CHARS = 256 * 1024;
const STAMP = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) /;

/**
 * Turns the bytes of a log with timestamps into lines. Without a TTY, each message has a frame that names its stream.
 * With a TTY there are no frames. In both cases a long line is split into several messages, each starting with the
 * line's time.
 */
export class LogDecoder {
  /** How many of the daemon's messages have been read, which is what its `tail` counts. */
  messages = 0;
  #rest: Buffer = Buffer.alloc(0);
  #unfinished = new Map<number, Entry>();
  #decoder = new TextDecoder();
  #bare = "";

  constructor(private tty: boolean, private take: (entry: Entry) => void) {}

  push(chunk: Uint8Array): void {
    if (this.tty) this.#pushBare(chunk);
    else this.#pushFrames(chunk);
  }

  /** Gives the lines that have no line break yet. */
  end(): void {
    if (this.#bare) this.#addBare(this.#bare);
    for (const entry of this.#unfinished.values()) this.take(entry);
  }

  #pushFrames(chunk: Uint8Array): void {
    const bytes = Buffer.concat([this.#rest, chunk]);
    let at = 0;
    while (at + HEADER_BYTES <= bytes.length) {
      const [stream, size] = [bytes[at], bytes.readUInt32BE(at + 4)];
      if (stream > DAEMON_ERROR || size > MAX_FRAME_BYTES) throw broken("it is not in Docker's format");
      const end = at + HEADER_BYTES + size;
      if (end > bytes.length) break;
      const message = this.#decoder.decode(bytes.subarray(at + HEADER_BYTES, end));
      if (stream === DAEMON_ERROR) throw broken(message);
      this.#add(stream, message);
      at = end;
    }
    this.#rest = bytes.subarray(at);
  }

  #pushBare(chunk: Uint8Array): void {
    const lines = this.#decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = this.#bare + lines[0];
    this.#bare = lines.pop()!;
    for (const line of lines) this.#addBare(`${line}\n`);
    if (this.#bare.length <= MAX_LINE_CHARS) return;
    const last = this.#bare.lastIndexOf(STAMP.exec(this.#bare)?.[0] ?? "");
    this.#addBare(this.#bare.slice(0, last));
    this.#bare = this.#bare.slice(last);
  }

  #addBare(line: string): void {
    const stamp = STAMP.exec(line)?.[0];
    for (const part of stamp ? line.slice(stamp.length).split(stamp) : [line]) this.#add(1, (stamp ?? "") + part);
  }

  #add(stream: number, message: string): void {
    this.messages++;
    const stamp = STAMP.exec(message)?.[0] ?? "";
    const isWhole = message.endsWith("\n");
    const entry = this.#unfinished.get(stream) ?? { time: stamp.slice(0, -1), text: "" };
    if (entry.text.length < MAX_LINE_CHARS) entry.text += message.slice(stamp.length, isWhole ? -1 : undefined);
    if (!isWhole) return void this.#unfinished.set(stream, entry);
    this.#unfinished.delete(stream);
    this.take(entry);
  }
}

function broken(how: string): ToolError {
  return new ToolError("unavailable", `Docker cannot read the log: ${how}`, `Ask for fewer "lines"`);
}
