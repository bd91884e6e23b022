import { partition } from "#base/lists.ts";
import type { Machine } from "../machine/machine.ts";
import { crashLoop } from "./status.ts";
import { listUnits, lookUpUnit } from "./systemd.ts";

/** A unit that has failed, or that is `restarting` after each failure. */
export interface TroubledUnit {
  name: string;
  description: string;
  restarting?: boolean;
}

/** The units that have failed or keep crashing. */
export async function troubledUnits(user: boolean | undefined, machine: Machine): Promise<TroubledUnit[]> {
  const [restarted, listed] = partition(await listUnits("troubled", user, machine), ([word]) => word === "restarted");
  const records = await Promise.all(restarted.map(([_word, name]) => lookUpUnit(name, user, machine)));
  return [
    ...listed.map(([name, _load, _active, sub, ...words]) => (
      { name, description: words.join(" "), ...sub === "auto-restart" && { restarting: true } }
    )),
    ...records.filter(crashLoop).map(({ unit }) => ({
      name: unit.Id!,
      description: unit.Description ?? "",
      restarting: true,
    })),
  ];
}
