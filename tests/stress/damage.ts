import { Buffer } from "node:buffer";
import { IS_FULL, seededRandom } from "./run.ts";

const COPIES = IS_FULL ? 24 : 2;
const random = seededRandom();

/** Copies of a file, by turns cut short and with some bytes changed. */
export function* damaged(bytes: Uint8Array) {
  for (let copy = 0; copy < COPIES; copy++) {
    const changed = Buffer.from(bytes);
    // The first bytes are where a header gives sizes and offsets.
    for (let count = 0; count <= copy; count++) {
      changed[random(copy % 4 === 3 ? Math.min(200, bytes.length) : bytes.length)] = random(256);
    }
    yield copy % 2 ? changed : bytes.subarray(0, random(bytes.length));
  }
}

/** Gives each damaged copy, as the file `name`, to each call, and returns the failures that are not clear errors. */
export async function faultsIn(machine, session, [name, bytes], calls, damage = damaged) {
  const faults: string[] = [];
  for (const copy of damage(bytes)) {
    machine.write(name, copy);
    for (const [tool, args] of calls) {
      const { data, text } = await session.call(tool, args);
      if (["internal", "timeout"].includes(data.error?.code)) faults.push(`${tool} on ${name}: ${text}`);
    }
  }
  return faults;
}
