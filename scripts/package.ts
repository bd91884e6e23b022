// Packs dist/toolbox for this platform as an archive, an npm package and an MCPB bundle: package.ts [FOLDER]
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import manifest from "../package.json" with { type: "json" };
import { DIST, PROJECT, run } from "./build/shell.ts";
import { thirdPartyLicences } from "./package/licences.ts";
import { mcpbBundle } from "./package/mcpb.ts";

const output = resolve(Deno.args[0] ?? join(DIST, "packages"));
const name = `toolbox-${manifest.version}-${process.platform}-${process.arch}`;
const work = await Deno.makeTempDir();
const [plain, npm] = [join(work, name), join(work, "package")];
const files = { archive: `${name}.tar.gz`, npm: `${name}.npm.tgz`, mcpb: `${name}.mcpb` };

try {
  for (const folder of [output, plain]) mkdirSync(folder, { recursive: true });
  copyFileSync(join(DIST, "toolbox"), join(plain, "toolbox"));
  for (const file of ["LICENSE", "README.md"]) copyFileSync(join(PROJECT, file), join(plain, file));
  writeFileSync(join(plain, "THIRD_PARTY_LICENSES.txt"), await thirdPartyLicences());
  await run("tar", ["-czf", join(output, files.archive), name], work);
  writeFileSync(join(output, files.mcpb), mcpbBundle(plain));

  await Deno.rename(plain, npm);
  const { scripts: _scripts, files: _files, ...described } = manifest;
  const built = { ...described, bin: { toolbox: "toolbox" }, os: [process.platform], cpu: [process.arch] };
  writeFileSync(join(npm, "package.json"), JSON.stringify(built, null, 2));
  await run("tar", ["-czf", join(output, files.npm), "package"], work);
} finally {
  rmSync(work, { recursive: true });
}

const sums = Object.values(files).map((file) =>
  `${createHash("sha256").update(readFileSync(join(output, file))).digest("hex")}  ${file}\n`
);
writeFileSync(join(output, `${name}.sha256`), sums.join(""));
console.log(`Wrote ${Object.values(files).join(", ")} and their checksums to ${output}`);
