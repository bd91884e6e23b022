// Tries the sources of a config that has not been written yet, in their sandboxes, as doctor does.
import { join } from "node:path";
import type { AnyToolset } from "#sdk/toolset.ts";
import { Catalog } from "#host/catalog/catalog.ts";
import { Config } from "#host/config/load.ts";
import type { Options } from "#host/config/options.ts";
import { checkServices, type Finding } from "#host/doctor.ts";
import { configText, type Section } from "./config_text.ts";

/** The result of trying each source, and the catalog that has their settings. */
export async function trySections(
  sections: Section[],
  { toolsets, options: given }: { toolsets: AnyToolset[]; options: Options },
): Promise<{ findings: Finding[]; catalog: Catalog }> {
  const folder = await Deno.makeTempDir({ prefix: "toolbox-init-" });
  try {
    const file = join(folder, "toolbox.toml");
    await Deno.writeTextFile(file, configText(sections));
    const options = { ...given, config: [file], userConfig: false, toolsets: undefined, write: [] };
    const catalog = new Catalog(toolsets, new Config(toolsets, options), options, { face: "cli" });
    return { findings: await checkServices(catalog), catalog };
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
