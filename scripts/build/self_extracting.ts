import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { RUNTIME_FLAGS, UNPACK_ARGUMENT } from "#base/self.ts";
import { DIST, run } from "./shell.ts";

/** Writes the launcher script, followed by an archive of the bundle and the installed deno, as one executable. */
export async function packSelfExtracting(app: string, output: string): Promise<void> {
  const bundle = gzipSync(await run("tar", ["-cf", "-", basename(app)], dirname(app)), { level: 4 });
  const deno = await compressedDeno();
  const hash = createHash("sha256").update(bundle).update(deno).digest("hex").slice(0, 16);
  const template = await Deno.readTextFile(join(import.meta.dirname!, "launcher.sh"));
  const files = ["deno", ...filesOf(app)];
  const folders = new Set(files.map((file) => dirname(file)));
  // Padded, so that filling the numbers in does not move the archive that they point at.
  const fill = (start: number): string =>
    template.replace("@HASH@", hash).replace("@FLAGS@", RUNTIME_FLAGS.join(" "))
      .replace("@FILES@", files.join(" ")).replace("@FOLDERS@", [...folders].join(" "))
      .replace("@UNPACK_ARGUMENT@", UNPACK_ARGUMENT)
      .replace("@APP_START@", String(start + 1).padEnd(12)).replace("@APP_BYTES@", String(bundle.length))
      .replace("@DENO_START@", String(start + bundle.length + 1).padEnd(12));
  const launcher = Buffer.from(fill(Buffer.byteLength(fill(0))));
  await Deno.writeFile(output, Buffer.concat([launcher, bundle, deno]), { mode: 0o755 });
}

/** The files of the bundle, as the archive names them. The launcher splits this list at spaces, and skips hidden files. */
function filesOf(app: string): string[] {
  const files = readdirSync(app, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(dirname(app), join(parentPath, name)));
  const odd = files.find((file) => /[^\w@+./-]|\/\./.test(file));
  if (odd) throw new Error(`The launcher cannot unpack a file named ${odd}`);
  return files;
}

/** Compressing deno takes longer than all the rest, so it is kept between builds. */
async function compressedDeno(): Promise<Uint8Array> {
  const kept = join(DIST, `deno-${Deno.version.deno}-${Deno.build.target}.gz`);
  if (!existsSync(kept)) {
    await Deno.writeFile(`${kept}.part`, gzipSync(await Deno.readFile(Deno.execPath())));
    await Deno.rename(`${kept}.part`, kept);
  }
  return await Deno.readFile(kept);
}
