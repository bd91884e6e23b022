import { toolsets } from "../tools/mod.ts";
import { Machine } from "./harness.ts";

/** What `tools/list` gives for the default toolsets with notes, and with everything on. */
export async function toolLists() {
  await using machine = new Machine();
  machine.write("notes/a.md", "# A");
  const listOf = async (...flags) =>
    (await (await machine.serve(["--notes", "notes", ...flags])).client.listTools()).tools;
  const usual = await listOf();
  machine.config(`[system]\nsites.blog = "http://127.0.0.1:1"\nbackups.nightly = "backups"`);
  const all = toolsets.map(({ name }) => name).join();
  return { usual, everything: await listOf("--workflows", "notes", "--toolsets", all, "--write", all) };
}
