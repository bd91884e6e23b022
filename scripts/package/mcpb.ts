import { Buffer } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { type Zippable, zipSync } from "fflate";
import about from "../../package.json" with { type: "json" };

const UNIX = 3;

const MANIFEST = {
  manifest_version: "0.3",
  name: about.name,
  version: about.version,
  description: about.description,
  license: about.license,
  author: { name: "The toolbox authors" },
  server: {
    type: "binary",
    entry_point: "toolbox",
    mcp_config: { command: "${__dirname}/toolbox", args: ["serve", "--project", "${user_config.folder}"] },
  },
  tools_generated: true,
  user_config: {
    folder: { type: "directory", title: "Folder", description: "The folder whose files tools may use", required: true },
  },
  compatibility: { platforms: [process.platform] },
};

/** An MCPB bundle of a folder that holds the program: a zip with a manifest, in which the program stays executable. */
export function mcpbBundle(folder: string): Uint8Array {
  const entries: Zippable = { "manifest.json": Buffer.from(JSON.stringify(MANIFEST, null, 2)) };
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    entries[name] = [readFileSync(path), { os: UNIX, attrs: statSync(path).mode << 16, level: 1 }];
  }
  return zipSync(entries);
}
