import type { Machine } from "../harness.ts";
import { writeSamplePdfs } from "./sample_pdfs.ts";

export async function prepare(machine: Machine) {
  writeSamplePdfs(machine);
  machine.install("cat");
  machine.write("invoice.md", "# Invoice\n\n| Item | Price |\n|-|-:|\n| Desk | $1,250.00 |\n| Discount | (50.00) |\n");
  Deno.mkdirSync(machine.path("scans"));
  for (const output of ["budget.xlsx", "scans/1.png"]) await machine.json(["export-pdf", "cover.pdf", output]);
}
