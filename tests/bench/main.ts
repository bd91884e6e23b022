// Prints each figure beside its peer from the same run: deno task bench [DATA_FOLDER] [--only NAME,NAME]
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Bench } from "./bench.ts";

const { values, positionals } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
const data = positionals[0] && resolve(Deno.env.get("INIT_CWD") ?? ".", positionals[0]);
const folder = join(import.meta.dirname!, "figures");
const groups = readdirSync(folder).filter((file) => file.endsWith(".ts")).map((file) => file.slice(0, -3)).sort();

for (const group of groups.filter((name) => values.only?.split(",").includes(name) ?? true)) {
  console.log(`\n${group}`);
  try {
    await (await import(join(folder, `${group}.ts`))).default(new Bench(data));
  } catch (error) {
    console.error(error);
    Deno.exitCode = 1;
  }
}
