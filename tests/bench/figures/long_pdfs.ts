// The time and memory of `extract_pdf` on long documents.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../../harness.ts";
import { lines, makePdf, table, text } from "../../tools/pdf/fixtures.ts";
import { type Bench, measureProgram, peakMegabytes, percentile } from "../bench.ts";
import { extractAll, serve } from "../extracting.ts";

const RUNS = 5;

export default async function (bench: Bench) {
  const reports = bench.data("reports", "real filings");
  if (reports) {
    await filingTime(bench, readFileSync(join(reports, "files/BOEING_2022_10K.pdf")));
    await filingMemory(bench, readFileSync(join(reports, "files/ADOBE_2022_10K.pdf")));
  }
  await growth(bench);
}

async function filingTime(bench: Bench, bytes: Uint8Array) {
  await using machine = new Machine();
  const path = machine.write("filing.pdf", bytes);
  const session = await serve(machine);
  await extractAll(session, [path]);
  const [peer, command, server] = [[], [], []];
  for (let run = 1; run <= RUNS; run++) {
    peer.push((await measureProgram("pdftotext", ["-layout", path, "-"])).seconds);
    const start = performance.now();
    const { code, stderr } = await machine.run(["extract-pdf", path]);
    if (code !== 0) throw new Error(stderr);
    command.push((performance.now() - start) / 1000);
    // Another ending makes it a new file, so that no page comes from the cache.
    const fresh = machine.write("fresh.pdf", Buffer.concat([bytes, Buffer.from("\n".repeat(run))]));
    server.push(await extractAll(session, [fresh]));
  }
  const target = { unit: "s", peer: { name: "pdftotext -layout", value: percentile(peer) }, atMost: 4 };
  bench.report("A filing of 190 pages, in parts from a running server", { value: percentile(server), ...target });
  bench.report("  as one command, with its start", { value: percentile(command), ...target });
}

async function filingMemory(bench: Bench, bytes: Uint8Array) {
  await using machine = new Machine();
  const session = await serve(machine);
  await extractAll(session, [machine.write("filing.pdf", bytes)]);
  const peak = peakMegabytes(session.transport.pid);
  bench.report("A filing of 99 pages, peak memory", { value: peak, unit: "MB", atMost: 300 });
}

async function growth(bench: Bench) {
  const measure = async (count: number) => {
    await using machine = new Machine();
    const session = await serve(machine);
    await extractAll(session, [machine.write("warm.pdf", report(60))]);
    const seconds = await extractAll(session, [machine.write("long.pdf", report(count))]);
    return { seconds, peak: peakMegabytes(session.transport.pid) };
  };
  const [first, long, ...others] = [await measure(100), await measure(1000), await measure(100), await measure(100)];
  // One run of two seconds varies by more than the target's margin.
  const short = [first, ...others].sort((a, b) => a.seconds - b.seconds)[1];
  const peer = { name: "100 pages", value: short.seconds };
  bench.report("1,000 pages, in parts through next_page", { value: long.seconds, unit: "s", peer, atMost: 12 });
  bench.report("100 pages, peak memory", { value: short.peak, unit: "MB", atMost: 300 });
  bench.report("1,000 pages, peak memory", { value: long.peak, unit: "MB", atMost: 1000 });
}

/** Pages that each have a heading, two columns of text and a table. */
function report(count: number) {
  const upTo = (length: number) => [...Array(length).keys()];
  return makePdf(
    upTo(count).map((page) => {
      const prose = upTo(30).map((line) => `the ship numbered ${page + line} came in on the evening tide`);
      const rows = upTo(8).map((row) => [`Berth ${row}`, `${page * row}`, `${page + row}.50`, `${row}%`]);
      return text(`Week ${page + 1}`, 60, 130, { size: 18, font: "bold" }) + lines(prose, 60, 160, { size: 10 }) +
        lines(prose, 310, 160, { size: 10 }) + table(rows, 60, 560);
    }),
  );
}
