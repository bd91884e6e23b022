// The permissions of an output file. Only those who could read all of its inputs may read it.

import { statSync } from "node:fs";
import { dirname } from "node:path";
import { isInside } from "#base/paths.ts";

/** Whether a file or folder is readable by its group, and by others. */
interface Access {
  gid: number;
  group: boolean;
  others: boolean;
}

/** A file that an output is made from, with its access and that of the folders above it, as they were when read. */
export interface Origin {
  access: Access;
  folders: Map<string, Access>;
}

/** The mode of a file that only its owner can use. */
export const PRIVATE_MODE = 0o600;

const [OWNER_BITS, GROUP_BITS, OTHER_BITS] = [0o700, 0o070, 0o007];
const READ_BITS = 0o444;
const SEARCH_BITS = 0o111;
// Read once, since reading the umask changes it for a moment.
const USUAL_MODE = 0o666 & ~Deno.umask();

/** Records who can read a file now. `real` has no links in it. */
export function originOf(real: string): Origin {
  const folders = new Map<string, Access>();
  for (let path = real; path !== dirname(path); path = dirname(path)) {
    folders.set(dirname(path), accessOf(dirname(path), SEARCH_BITS));
  }
  return { access: accessOf(real, READ_BITS), folders };
}

/**
 * Opens up the private file `part`, which is about to become `target`, as far as the umask and its origins allow.
 * A file that it replaces takes the place of the umask, and counts as an origin.
 */
export async function shareLike(origins: Origin[], { part, target }: { part: string; target: string }): Promise<void> {
  const replaced = statSync(target, { throwIfNoEntry: false });
  const limits = [
    ...replaced ? [accessOf(target, READ_BITS)] : [],
    ...origins.flatMap((origin) => limitsOf(origin, target)),
  ];
  const groupOnly = limits.find(({ group, others }) => group && !others);
  // This fails for a user outside that group. The file then stays closed to the group that it has.
  if (groupOnly) await Deno.chown(part, null, groupOnly.gid).catch(() => {});
  const { gid } = statSync(part);
  // Members of another group may or may not be in the input's group, so the input must be readable by both.
  const admits = (who: "group" | "others"): boolean =>
    limits.every((limit) => limit.gid === gid ? limit[who] : limit.group && limit.others);
  const allowed = OWNER_BITS | (admits("group") ? GROUP_BITS : 0) | (admits("others") ? OTHER_BITS : 0);
  // File systems without modes, such as exFAT, refuse this.
  await Deno.chmod(part, (replaced?.mode ?? USUAL_MODE) & allowed).catch(() => {});
}

/** A private folder protects the files in it, so it also restricts an output that is written elsewhere. */
function limitsOf({ access, folders }: Origin, target: string): Access[] {
  return [access, ...[...folders].filter(([folder]) => !isInside(target, folder)).map(([, limit]) => limit)];
}

/** A file that no longer exists counts as private. */
function accessOf(path: string, bits: number): Access {
  const { mode = 0, gid = -1 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return { gid, group: (mode & bits & GROUP_BITS) !== 0, others: (mode & bits & OTHER_BITS) !== 0 };
}
