import type { Machine } from "../harness.ts";
import { writeSamplePdfs } from "./sample_pdfs.ts";

export async function prepare(machine: Machine) {
  writeSamplePdfs(machine);
  machine.write("notes.md", "# Notes\n");
  Deno.mkdirSync(machine.path("scans"));
  for (const output of ["budget.xlsx", "scans/1.png"]) await machine.json(["export-pdf", "cover.pdf", output]);
}
