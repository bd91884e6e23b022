// Answers a client's handshake and its request for the tools from the last start's recording, before the server loads.
import { type Exchange, fingerprintOf, type Message, type Recording, recordingFile, requestText } from "./recording.ts";

/** A handshake is a few hundred bytes. A longer message is left to the server, which enforces the limits. */
const MAX_READ_BYTES = 64 * 1024;
const NEWLINE = 10;

/** What happened on stdio before the server loaded. */
export interface Replayed {
  /** All that was read from stdin. The server handles it again, to reach the state that the client expects. */
  received: Uint8Array;
  /** The results that the client already has, by the id of their request. */
  answered: Map<Message["id"], string>;
}

/** Replays for as long as the client asks what it asked last time. Without a valid recording it reads nothing. */
export async function replayOpening(): Promise<Replayed | undefined> {
  const exchanges = await validExchanges().catch(() => undefined);
  if (!exchanges) return undefined;
  const stdin = new LineReader();
  const answered: Replayed["answered"] = new Map();
  for (const { request, result } of exchanges) {
    const message = await nextRequest(stdin);
    if (!message || requestText(message) !== request) break;
    await writeAll(`{"result":${result},"jsonrpc":"2.0","id":${JSON.stringify(message.id)}}\n`);
    answered.set(message.id, result);
  }
  return { received: stdin.received, answered };
}

async function validExchanges(): Promise<Exchange[] | undefined> {
  const file = await recordingFile();
  if (!file || Deno.stdin.isTerminal()) return undefined;
  const { inputs, fingerprint, exchanges }: Recording = JSON.parse(Deno.readTextFileSync(file));
  return fingerprint === await fingerprintOf(inputs) ? exchanges : undefined;
}

/** The next request, past any notifications. Undefined for anything else, such as the end of the input. */
async function nextRequest(stdin: LineReader): Promise<Message | undefined> {
  try {
    for (let line; (line = await stdin.readLine()) !== undefined;) {
      const message: Message = JSON.parse(line);
      if (message.id !== undefined) return message;
    }
  } catch { /* The server reports what cannot be read. */ }
}

async function writeAll(text: string): Promise<void> {
  let bytes = new TextEncoder().encode(text);
  while (bytes.length > 0) bytes = bytes.subarray(await Deno.stdout.write(bytes));
}

/** Reads stdin only when it is asked to, so that no read is under way when the server takes over. */
class LineReader {
  #buffer = new Uint8Array(MAX_READ_BYTES);
  #length = 0;
  #lineStart = 0;

  get received(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  async readLine(): Promise<string | undefined> {
    while (!this.received.includes(NEWLINE, this.#lineStart)) {
      const count = await Deno.stdin.read(this.#buffer.subarray(this.#length));
      if (!count) return undefined;
      this.#length += count;
    }
    const start = this.#lineStart;
    this.#lineStart = this.received.indexOf(NEWLINE, start) + 1;
    return new TextDecoder().decode(this.#buffer.subarray(start, this.#lineStart));
  }
}
