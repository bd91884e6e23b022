// Writes the tool reference and the chart of the benchmarks, and adds new names to the snapshot of the public contract.
import { toolsets } from "../tools/mod.ts";
import { benchmarkChart } from "./benchmark_chart.ts";
import { contractOf } from "./contract.ts";
import { referencePage } from "./reference_page.ts";

await Deno.writeTextFile(new URL("../docs/tools.md", import.meta.url), referencePage(toolsets));

const benchmarks = await Deno.readTextFile(new URL("../docs/benchmarks.md", import.meta.url));
await Deno.writeTextFile(new URL("../docs/images/benchmarks.svg", import.meta.url), benchmarkChart(benchmarks));

const snapshot = new URL("../tests/contract.txt", import.meta.url);
const kept = (await Deno.readTextFile(snapshot)).split("\n").filter(Boolean);
await Deno.writeTextFile(snapshot, `${[...new Set([...kept, ...contractOf(toolsets)])].sort().join("\n")}\n`);
