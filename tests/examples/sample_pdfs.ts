import type { Machine } from "../harness.ts";
import { makePdf, scanOf, table, text } from "../tools/pdf/fixtures.ts";

/** Writes the PDFs that several pages name. Each page of them has one line of text and a small table. */
export function writeSamplePdfs(machine: Machine) {
  const sheet = text("Ada Lovelace, tenant, 555-0134: the notice period", 72, 90) +
    table([["Item", "Price"], ["Tea", "3.50"]], 72, 140);
  for (const name of ["cover", "letter", "deck"]) machine.write(`${name}.pdf`, makePdf([sheet]));
  for (const name of ["report", "statement", "lease", "exhibit"]) {
    machine.write(`${name}.pdf`, makePdf(Array(15).fill(sheet)));
  }
  machine.write("scan.pdf", scanOf(makePdf([sheet]), { dpi: 100 }));
}
