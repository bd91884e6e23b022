// compress_pdf beside Ghostscript's /ebook, with poppler as the judge of what each leaves of the text and the look.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { Machine, runProgram } from "../../harness.ts";
import { difference, render, textOf } from "../../tools/pdf/edit/judges.ts";
import { type Bench, costOf, measureProgram, peakMegabytes } from "../bench.ts";

const DPI = 50;
const EBOOK = ["-q", "-sDEVICE=pdfwrite", "-dPDFSETTINGS=/ebook", "-o"];

export default async function (bench: Bench) {
  const folder = bench.data("pdf-layout", "compression");
  if (!folder) return;
  if (!findProgram("gs")) return bench.skip("compression", "it needs Ghostscript");
  await using machine = new Machine();
  const session = await machine.serve();
  const makers = {
    ours: (path, output) => session.data("compress_pdf", { path, output }),
    theirs: (path, output) => runProgram("gs", [...EBOOK, output, path]),
  };
  const [ours, theirs] = [0, 1].map(() => ({ bytes: 0, seconds: 0, sameText: 0, worst: 0 }));
  const names = readdirSync(folder).filter((name) => name.endsWith(".pdf"));
  let before = 0;
  for (const name of names) {
    const path = machine.write(name, readFileSync(join(folder, name)));
    const [text, look] = [await textOf(path), await render(path, { dpi: DPI })];
    before += statSync(path).size;
    for (const [maker, total] of Object.entries({ ours, theirs })) {
      const [output, start] = [machine.path(`${maker}-${name}`), performance.now()];
      await makers[maker](path, output);
      total.seconds += (performance.now() - start) / 1000;
      total.bytes += statSync(output).size;
      total.sameText += Number(await textOf(output) === text);
      const after = await render(output, { dpi: DPI });
      // Ghostscript turns some pages, which then cannot be compared.
      if (after.width === look.width && after.height === look.height || total === ours) {
        total.worst = Math.max(total.worst, difference(look, after));
      }
    }
  }
  const beside = (measure) => ({ value: measure(ours), peer: { name: "Ghostscript", value: measure(theirs) } });
  bench.report("compress_pdf, share of bytes left", { ...beside(({ bytes }) => bytes / before), atMost: 1 });
  bench.report("compress_pdf, time", { ...beside(({ seconds }) => seconds), unit: "s", atMost: 1 });
  bench.report("compress_pdf, files with the same text", beside(({ sameText }) => sameText / names.length));
  bench.report("compress_pdf, worst page's mean pixel difference of 255", beside(({ worst }) => worst));
  bench.report("compress_pdf, peak memory", { value: peakMegabytes(session.transport.pid), unit: "MB" });
  for (const count of [9, 90]) await oneDocument(bench, names.slice(0, count).map((name) => join(folder, name)));
}

async function oneDocument(bench: Bench, paths: string[]) {
  await using machine = new Machine();
  const path = machine.path("whole.pdf");
  await runProgram("qpdf", ["--empty", "--pages", ...paths, "--", path]);
  const session = await machine.serve(["--timeout", "600"]);
  const ours = await costOf(session, () => session.data("compress_pdf", { path }));
  const theirs = await measureProgram("gs", [...EBOOK, machine.path("theirs.pdf"), path]);
  bench.compare(`compress_pdf, ${paths.length} of them as one document`, ours, "Ghostscript", theirs);
}
