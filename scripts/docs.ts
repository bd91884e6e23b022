// Writes docs/tools.md from the declarations.
import { toolsets } from "../tools/mod.ts";
import { referencePage } from "./reference_page.ts";

await Deno.writeTextFile(new URL("../docs/tools.md", import.meta.url), referencePage(toolsets));
