import { Buffer } from "node:buffer";
import { Transform } from "node:stream";

/** The longest message taken over stdio. */
export const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;

const EDGE_BYTES = 200;
// Clients write the id first, or last.
const ID =
  /^\s*\{(?:\s*"\w+"\s*:\s*"[^"]*"\s*,)*\s*"id"\s*:\s*(-?\d+|"[\w-]*")|"id"\s*:\s*(-?\d+|"[\w-]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*$/;

/** Passes on whole lines. For one that is too long, it calls `refuse` with its id, where the SDK would disconnect. */
export function withoutLongLines(refuse: (id: string | number | undefined) => void): Transform {
  let [parts, bytes] = [[] as Buffer[], 0];
  return new Transform({
    // In object mode, two lines are never joined into one chunk that exceeds the limit.
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length;) {
        const end = chunk.indexOf("\n", start) + 1;
        parts.push(chunk.subarray(start, start = end || chunk.length));
        bytes += parts.at(-1)!.length;
        if (bytes > MAX_MESSAGE_BYTES) {
          const kept = Buffer.concat(parts);
          parts = [kept.subarray(0, EDGE_BYTES), kept.subarray(-EDGE_BYTES)];
        }
        if (!end) break;
        const line = Buffer.concat(parts);
        if (bytes <= MAX_MESSAGE_BYTES) this.push(line);
        else refuse(idIn(line.toString()));
        [parts, bytes] = [[], 0];
      }
      done();
    },
  });
}

function idIn(edges: string): string | number | undefined {
  const [, first, last] = ID.exec(edges) ?? [];
  const id = first ?? last;
  return id?.startsWith('"') ? id.slice(1, -1) : id && Number(id);
}
