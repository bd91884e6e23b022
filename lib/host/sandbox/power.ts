import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const LINUX_SUPPLIES = "/sys/class/power_supply";

/** Whether the machine runs on its battery. If that cannot be found out, it counts as plugged in. */
export async function isOnBattery(): Promise<boolean> {
  try {
    if (Deno.build.os !== "darwin") return isDischarging(LINUX_SUPPLIES);
    const { stdout } = await new Deno.Command("/usr/bin/pmset", { args: ["-g", "ps"] }).output();
    return new TextDecoder().decode(stdout).includes("'Battery Power'");
  } catch {
    return false;
  }
}

/** Whether the power supplies that Linux lists in a folder show a machine that is unplugged. */
export function isDischarging(folder: string): boolean {
  const supplies = readdirSync(folder).map((name) => (attribute: string) =>
    readAttribute(join(folder, name, attribute))
  )
    // A mouse or a headset has a battery too.
    .filter((supply) => supply("scope") !== "Device");
  const isPluggedIn = supplies.some((supply) => supply("type") !== "Battery" && supply("online") === "1");
  return !isPluggedIn && supplies.some((supply) => supply("type") === "Battery" && supply("status") === "Discharging");
}

function readAttribute(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return undefined;
  }
}
