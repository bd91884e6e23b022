// Writes the tool reference, the chart of the benchmarks, and the snapshot of the public contract.
import { toolsets } from "../tools/mod.ts";
import { benchmarkChart } from "./benchmark_chart.ts";
import { contractOf } from "./contract.ts";
import { referencePage } from "./reference_page.ts";

await Deno.writeTextFile(new URL("../docs/tools.md", import.meta.url), referencePage(toolsets));

const benchmarks = await Deno.readTextFile(new URL("../docs/benchmarks.md", import.meta.url));
await Deno.writeTextFile(new URL("../docs/images/benchmarks.svg", import.meta.url), benchmarkChart(benchmarks));

const contract = [...new Set(contractOf(toolsets))].sort();
await Deno.writeTextFile(new URL("../tests/contract.txt", import.meta.url), `${contract.join("\n")}\n`);
