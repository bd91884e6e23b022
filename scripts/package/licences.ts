import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assetsInUse } from "../build/assets.ts";
import { PROJECT, run } from "../build/shell.ts";

interface Graph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { name: string; version: string; dependencies: string[] }>;
}

const NOT_FROM_NPM =
  `toolbox holds the Deno runtime (MIT, https://github.com/denoland/deno/blob/main/LICENSE.md), with V8
(BSD-3-Clause) and SQLite (public domain), and the npm packages below. The WebAssembly in them is built from MuPDF
(AGPL-3.0-or-later), Tesseract (Apache-2.0), Leptonica (BSD-2-Clause), qpdf (Apache-2.0), libwebp (BSD-3-Clause),
ONNX Runtime (MIT), libpg_query (BSD-3-Clause) and PostgreSQL (the PostgreSQL License). It also holds the model all-MiniLM-L6-v2
(Apache-2.0, https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2).`;

/** The licence of every package whose code or data the program holds. */
export async function thirdPartyLicences(): Promise<string> {
  const { modules, npmPackages }: Graph = JSON.parse(
    new TextDecoder().decode(await run(Deno.execPath(), ["info", "--json", "main.ts"])),
  );
  const assets = [...assetsInUse()];
  const used = new Set([
    ...modules.flatMap(({ npmPackage }) => npmPackage ?? []),
    ...Object.keys(npmPackages).filter((id) => assets.some((asset) => asset.startsWith(`${npmPackages[id].name}/`))),
  ]);
  for (const id of used) for (const dependency of npmPackages[id].dependencies) used.add(dependency);
  const notices = [...used].sort().map((id) => npmPackages[id]).filter(({ name }) => !name.startsWith("@types/"));
  return [NOT_FROM_NPM, ...notices.flatMap(noticeOf)].join(`\n\n${"=".repeat(80)}\n\n`) + "\n";
}

/** None for an optional package that is not installed, and so not bundled. */
function noticeOf({ name, version }: { name: string; version: string }): string[] {
  const pattern = join(PROJECT, "node_modules/.deno", `${name.replace("/", "+")}@${version}*`, "node_modules", name);
  return globSync(pattern).slice(0, 1).map((folder) => {
    const { license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = [...Deno.readDirSync(folder)].filter(({ name, isFile }) =>
      isFile && /licen[cs]e|copying|copyright|notice/i.test(name)
    )
      .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
    return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
  });
}
