// Finds the copies that a backup's path names.
import { posix } from "node:path";
import picomatch from "picomatch";
import { ToolError } from "#base/errors.ts";
import { type Disk, disksIn } from "../disks/space.ts";
import type { Entry, Machine } from "../machine/machine.ts";
import { splitAtWildcard } from "../wildcard.ts";
import { hasBackupExtension, isDated, isSidecar } from "./names.ts";

/** A file or a folder that is one backup. Its name is its path below the configured folder. */
export type Copy = Entry & { name: string };

/** What lies at a backup's path. */
export interface Listing {
  /** Newest first. */
  copies: Copy[];
  /** The program whose repository this is, if it is one. */
  repository?: string;
  /** The machine's clock. */
  now: number;
  disk?: Disk;
}

/** A file of unknown type below this size, beside real backups, is treated as the job's own notes. */
const MAX_NOTE_BYTES = 64 * 1024;
const MAX_FILES_ADDED = 20_000;
/** "ssh://nas/x", "s3:bucket" or "me@nas:/x", after it was resolved as a relative path. */
const ADDRESS = /\/(?:([a-z][a-z\d+]*)|[\w.@-]+):/i;
const OBJECT_STORES = /^(s3|gs|b2|azure|swift|rclone|rest|https?)$/i;

/** Lists the copies at a path: a file, what is in a folder, or what matches a glob. */
export async function listCopies(path: string, machine: Machine): Promise<Listing> {
  const { base, patterns } = splitAtWildcard(path);
  const reply = await machine.run("listBackups", { path });
  const [address, scheme = ""] = reply.code ? ADDRESS.exec(base) ?? [] : [];
  if (address) throw notAPath(scheme);
  const [top, ...inside] = reply.orThrow(base).entries;
  if (!top) throw new ToolError("unavailable", `${base} cannot be listed: ${reply.stderr}`, "Check it by hand");
  const repository = patterns.length === 0 ? reply.value("repository") : undefined;
  const named = inside.filter((entry) => !machine.context.isSecret(entry.path)).map((entry) => ({
    ...entry,
    name: posix.relative(base, entry.path),
  }));
  const copies = top.kind === "file" && patterns.length === 0
    ? [{ ...top, name: posix.basename(top.path) }]
    : chooseCopies(named, repository === "borg" ? ["index.*"] : repository ? ["snapshots", "*"] : patterns);
  return {
    copies: copies.sort((a, b) => b.modified - a.modified || b.path.localeCompare(a.path)),
    repository: repository ?? (copies.length > 0 && copies.every(isResticSnapshot) ? "restic" : undefined),
    now: Number(reply.value("now")) * 1000,
    disk: disksIn(reply)[0],
  };
}

function chooseCopies(entries: Copy[], patterns: string[]): Copy[] {
  const last = patterns.at(-1) ?? "*";
  const fits = picomatch(patterns.join("/") || "*");
  const matching = entries.filter(({ name, kind }) =>
    fits(name) && (last === "**" ? kind === "file" : kind !== "other") &&
    (isSidecar(last, kind) || !isSidecar(posix.basename(name), kind))
  );
  const isRecognised = ({ name, kind, bytes }: Copy): boolean =>
    hasBackupExtension(name) || (kind === "folder" ? isDated(name) : bytes > MAX_NOTE_BYTES);
  if (!matching.some(isRecognised)) return matching;
  // A small file with the same kind of name as the large ones may be an interrupted backup, so it is kept.
  const withoutDigits = ({ name }: Copy): string => name.replace(/\d+/g, "");
  const recognised = new Set(matching.filter(isRecognised).map(withoutDigits));
  return matching.filter((copy) => copy.kind === "folder" || recognised.has(withoutDigits(copy)));
}

function isResticSnapshot({ path }: Copy): boolean {
  return /\/snapshots\/[0-9a-f]{64}$/.test(path);
}

function notAPath(scheme: string): ToolError {
  const remedy = OBJECT_STORES.test(scheme)
    ? "Mount the storage and give that folder, or look at a bucket with s3_list"
    : `Add [system.hosts.NAME] with ssh = "HOST", and put this backup there with its path on that host`;
  return new ToolError(
    "invalid_input",
    "Its path is an address, and only a file, a folder or a glob can be checked",
    remedy,
  );
}

/** The size of a copy. For a very large folder, only a part is added up and `whole` is false. */
export async function sizeOf(copy: Copy, machine: Machine): Promise<{ bytes: number; whole: boolean }> {
  if (copy.kind !== "folder") return { bytes: copy.bytes, whole: true };
  const reply = await machine.run("folderSize", { path: copy.path, maxFiles: MAX_FILES_ADDED });
  const [files, bytes, hidden] = reply.orThrow(copy.path).value("size")!.split(" ").map(Number);
  return { bytes, whole: files < MAX_FILES_ADDED && !hidden };
}
