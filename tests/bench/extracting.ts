// Reads a folder of PDFs through the server, for the figures on extraction.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../harness.ts";

// On a busy machine, one page of OCR can outlast the usual deadline.
export const serve = (machine: Machine) => machine.serve(["--toolsets", "pdf", "--timeout", "500"]);
export const pdfsIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith(".pdf")).sort();

export function copies(machine: Machine, folder: string, change = (bytes) => bytes) {
  return pdfsIn(folder).map((name) => machine.write(name, change(readFileSync(join(folder, name)))));
}

/** Writes each PDF's Markdown beside it, reading on as an agent would, and returns the seconds that took. */
export async function extractAll(session, paths: string[], ocr = "auto") {
  const start = performance.now();
  for (const path of paths) {
    let markdown = "";
    for (let args = {}; args;) {
      const { pages, remaining_pages, next_offset } = await session.data("extract_pdf", { path, ocr, ...args });
      markdown += pages.map((page) => page.markdown).join("\n\n") + (next_offset ? "" : "\n\n");
      args = remaining_pages && { pages: remaining_pages, offset: next_offset };
    }
    writeFileSync(path.replace(/pdf$/, "md"), markdown);
  }
  return (performance.now() - start) / 1000;
}
