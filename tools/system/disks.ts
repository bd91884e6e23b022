// Not "node:fs/promises", which would load at every start.
import { existsSync, promises } from "node:fs";
import { ToolError } from "#base/errors.ts";
import { fileError } from "#base/paths.ts";
import type { HostService } from "#sdk";

/** The space on the disk that holds a path. */
export interface Disk {
  path: string;
  total_bytes: number;
  free_bytes: number;
  used_percent: number;
  inodes_used_percent: number;
  /** The same for all paths on one file system. */
  device: number;
}

/** What a tool asks the host: about one of its call's paths, or with none about every mounted disk. */
export interface DiskRequest {
  path?: string;
}

const MOUNT_TABLE = "/proc/self/mounts";
// A network disk whose server has gone never answers.
const PATIENCE_MS = 3_000;
const NETWORK_OR_POOL = /^(nfs\d?|cifs|smb\d?|zfs|ceph|9p|virtiofs|fuse\.(sshfs|rclone|mergerfs|glusterfs))$/;
const ALWAYS_FULL = /^(squashfs|iso9660|erofs|udf)$/;

/** Measures disks for the sandbox, which may open no folder itself. */
export const diskService: HostService = {
  async answer(request, pathOf): Promise<Disk[]> {
    const { path } = request as DiskRequest;
    if (path !== undefined) return [{ ...await measure(pathOf(String(path))), path }];
    const others = await Promise.allSettled((await mountPoints()).map(measure));
    return [await measure("/"), ...others.flatMap((disk) => disk.status === "fulfilled" ? disk.value : [])];
  },
};

async function measure(path: string): Promise<Disk> {
  const silence = Promise.withResolvers<never>();
  const stalled = new ToolError("timeout", `The disk of ${path} does not answer`, "Check its server or its cable");
  const timer = setTimeout(() => silence.reject(stalled), PATIENCE_MS);
  try {
    const [space, { dev }] = await Promise.race([
      Promise.all([promises.statfs(path), promises.stat(path)]),
      silence.promise,
    ]);
    const { bsize, blocks, bfree, bavail, files, ffree } = space;
    return {
      path,
      total_bytes: blocks * bsize,
      free_bytes: bavail * bsize,
      // As df counts: the blocks kept for root are neither used nor free.
      used_percent: percent(blocks - bfree, blocks - bfree + bavail),
      inodes_used_percent: percent(files - ffree, files),
      device: dev,
    };
  } catch (error) {
    throw fileError(error, path);
  } finally {
    clearTimeout(timer);
  }
}

function percent(part: number, whole: number): number {
  return whole > 0 ? Math.ceil(100 * part / whole) : 0;
}

/** Where each disk other than the root's is first mounted. */
async function mountPoints(): Promise<string[]> {
  if (!existsSync(MOUNT_TABLE)) return [];
  const mounts = (await promises.readFile(MOUNT_TABLE, "utf8")).trim().split("\n").map((line) => {
    const [device, point, type] = line.split(" ");
    return { device, type, point: point.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8))) };
  });
  const disks = mounts.filter(({ device, type }) =>
    (device.startsWith("/dev/") && !ALWAYS_FULL.test(type)) || NETWORK_OR_POOL.test(type)
  );
  return [...Map.groupBy(disks, ({ device }) => device).values()]
    .filter((places) => places.every(({ point }) => point !== "/")).map(([{ point }]) => point);
}
