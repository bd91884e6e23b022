import { join } from "node:path";
import { gunzipSync, zstdDecompressSync } from "node:zlib";
import picomatch from "picomatch";
import type { Context, FileInfo } from "#sdk";
import { splitAtWildcard } from "./backup_folder.ts";

type Files = Pick<Context, "read" | "stat" | "list">;

/** A file or a folder that is one backup. */
export type Copy = FileInfo & { path: string };

// A job that fails still writes its log, and leaves its unfinished file.
const NOT_A_BACKUP = /^\.|\.(part|partial|tmp|incomplete|inprogress|lock|log|sha\d*(sum)?|md5|sig)$/i;
const MAX_FOLDERS = 500;
// An archive of nothing is far smaller than this, and tar pads it to this.
const EMPTY_TAR_BYTES = 10_240;
// By their first bytes, the most that zip, bzip2 and xz make of an empty tar.
const EMPTY_SIZES: [magic: string, bytes: number][] = [["504b0506", 22], ["425a68", 46], ["fd377a58", 116]];

/** The backups that a path names, newest first: a file, what is in a folder, or what matches a glob. */
export async function copiesAt(path: string, files: Files): Promise<Copy[]> {
  const { base, patterns } = splitAtWildcard(path);
  const top = { ...await files.stat(base), path: base };
  const found = await matching(top, patterns.length || top.kind !== "folder" ? patterns : ["*"], files);
  return found.sort((a, b) => b.modified - a.modified || b.path.localeCompare(a.path));
}

async function matching(place: Copy, [pattern, ...rest]: string[], files: Files): Promise<Copy[]> {
  if (pattern === undefined) return [place];
  if (place.kind !== "folder") return [];
  const entries = (await files.list(place.path)).map((entry) => ({ ...entry, path: join(place.path, entry.name) }));
  const fits = picomatch(pattern);
  const next = entries.filter(({ name }) => fits(name) && (!NOT_A_BACKUP.test(name) || NOT_A_BACKUP.test(pattern)));
  const searches = pattern === "**"
    ? [
      matching(place, rest.length ? rest : ["*"], files),
      ...next.map((entry) => matching(entry, [pattern, ...rest], files)),
    ]
    : next.map((entry) => matching(entry, rest, files));
  return (await Promise.all(searches)).flat();
}

/** The bytes of a backup. Of a very large folder only a part is added up, and `whole` is then false. */
export async function sizeOf(copy: Copy, files: Files): Promise<{ bytes: number; whole: boolean }> {
  if (copy.kind !== "folder") return { bytes: copy.bytes, whole: true };
  const folders = [copy.path];
  let bytes = 0;
  for (let index = 0; index < Math.min(folders.length, MAX_FOLDERS); index++) {
    for (const entry of await files.list(folders[index])) {
      if (entry.kind === "folder") folders.push(join(folders[index], entry.name));
      else bytes += entry.bytes;
    }
  }
  return { bytes, whole: folders.length <= MAX_FOLDERS };
}

/** Whether a file is an archive of nothing, which is what `pg_dump | gzip` leaves when the dump fails. */
export async function holdsNothing({ path, kind, bytes }: Copy, { read }: Files): Promise<boolean> {
  if (kind !== "file" || bytes > EMPTY_TAR_BYTES) return false;
  // One that may not be read is judged by its size alone.
  const content = await read(path).catch(() => undefined);
  if (!content) return false;
  const start = content.subarray(0, 4).toHex();
  if (EMPTY_SIZES.some(([magic, most]) => start.startsWith(magic) && bytes <= most)) return true;
  const unpack = start.startsWith("1f8b") ? gunzipSync : start === "28b52ffd" ? zstdDecompressSync : undefined;
  try {
    return (unpack?.(content, { maxOutputLength: EMPTY_TAR_BYTES }) ?? content).every((byte) => byte === 0);
  } catch (error) {
    // Any other error means that the archive is cut off.
    return (error as { code?: string }).code !== "ERR_BUFFER_TOO_LARGE";
  }
}
