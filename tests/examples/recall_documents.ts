import type { Machine } from "../harness.ts";
import { makePdf, text } from "../tools/pdf/fixtures.ts";

const LEASE = [
  "Tenancy agreement for the flat in Mill Lane.",
  "The rent is due on the first day of each month.",
  "Either party may end the tenancy with three months of notice.",
];

export function prepare(machine: Machine) {
  machine.write("../home/paperwork/lease.pdf", makePdf(LEASE.map((line) => text(line, 72, 200))));
  machine.write("../home/paperwork/Moving.md", "# Moving\n\nGive notice before booking the van.\n");
}
