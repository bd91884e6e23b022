import { Buffer } from "node:buffer";
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { RUNTIME_FLAGS, UNPACK_ARGUMENT } from "#base/self.ts";
import { PACKED_INDEX, type PackedFile } from "#host/sandbox/packed_files.ts";
import { DIST, run } from "./shell.ts";

/** The folders of the bundle that the host unpacks files into. */
const [ASSETS, MODELS] = ["assets", "models"];

/**
 * Writes one executable: the launcher script, an archive of the code, the installed deno, and then the files that are
 * unpacked only for the toolsets that use them.
 */
export async function packSelfExtracting(app: string, output: string, users: Map<string, string[]>): Promise<void> {
  const toolsetsOf = (file: string): string[] | undefined =>
    file.startsWith(`${MODELS}/`) ? [] : users.get(relative(ASSETS, file));
  const onDemand = filesOf(app).filter(toolsetsOf);
  const packed = onDemand.map((file) => compressed(join(app, file)));
  const index = onDemand.map((path, n): PackedFile => ({
    path,
    bytes: statSync(join(app, path)).size,
    toolsets: toolsetsOf(path)!,
    fromEnd: packed.slice(n).reduce((sum, { length }) => sum + length, 0),
    packedBytes: packed[n].length,
  }));
  await Deno.writeTextFile(join(app, PACKED_INDEX), JSON.stringify(index));

  const inArchive = (file: string): string => join(basename(app), file);
  const code = filesOf(app).filter((file) => !onDemand.includes(file)).map(inArchive);
  const archive = gzipSync(await run("tar", ["-cf", "-", ...code], dirname(app)), { level: 4 });
  const deno = compressedDeno();
  const payload = Buffer.concat([archive, deno, ...packed]);
  const template = await Deno.readTextFile(join(import.meta.dirname!, "launcher.sh"));
  const files = ["deno", ...code];
  const values = {
    HASH: hash("sha256", payload).slice(0, 16),
    FLAGS: RUNTIME_FLAGS.join(" "),
    FILES: files.join(" "),
    FOLDERS: [...new Set([...files.map((file) => dirname(file)), ...[ASSETS, MODELS].map(inArchive)])].join(" "),
    UNPACK_ARGUMENT,
    APP_BYTES: archive.length,
    DENO_BYTES: deno.length,
  };
  const fill = (start: number): string => {
    // Padded, so that filling the numbers in does not move the archive that they point at.
    const place = (offset: number): string => String(start + offset + 1).padEnd(12);
    const all: Record<string, unknown> = { ...values, APP_START: place(0), DENO_START: place(archive.length) };
    return template.replace(/@([A-Z_]+)@/g, (_, name) => String(all[name]));
  };
  await Deno.writeTextFile(output, fill(Buffer.byteLength(fill(0))), { mode: 0o755 });
  await Deno.writeFile(output, payload, { append: true });
}

/** The files of the bundle. The launcher splits their list at spaces, and skips hidden files. */
function filesOf(app: string): string[] {
  const files = readdirSync(app, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(app, join(parentPath, name))).sort();
  const odd = files.find((file) => /[^\w@+./-]|(^|\/)\./.test(file));
  if (odd) throw new Error(`The launcher cannot unpack a file named ${odd}`);
  return files;
}

function compressed(file: string): Uint8Array {
  const bytes = readFileSync(file);
  return keptBetweenBuilds(join("compressed", `${hash("sha256", bytes)}.gz`), () => gzipSync(bytes));
}

function compressedDeno(): Uint8Array {
  const name = `deno-${Deno.version.deno}-${Deno.build.target}.gz`;
  return keptBetweenBuilds(name, () => gzipSync(readFileSync(Deno.execPath())));
}

/** Compressing deno and the large files takes longer than all the rest. */
function keptBetweenBuilds(name: string, make: () => Uint8Array): Uint8Array {
  const kept = join(DIST, name);
  if (!existsSync(kept)) {
    mkdirSync(dirname(kept), { recursive: true });
    writeFileSync(`${kept}.part`, make());
    renameSync(`${kept}.part`, kept);
  }
  return readFileSync(kept);
}
