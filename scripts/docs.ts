// Writes docs/tools.md from the declarations, and adds what is new in them to the snapshot of the public contract.
import { toolsets } from "../tools/mod.ts";
import { contractOf } from "./contract.ts";
import { referencePage } from "./reference_page.ts";

await Deno.writeTextFile(new URL("../docs/tools.md", import.meta.url), referencePage(toolsets));

const snapshot = new URL("../tests/contract.txt", import.meta.url);
const kept = (await Deno.readTextFile(snapshot)).split("\n").filter(Boolean);
await Deno.writeTextFile(snapshot, `${[...new Set([...kept, ...contractOf(toolsets)])].sort().join("\n")}\n`);
