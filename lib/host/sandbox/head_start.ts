// A sandbox takes about as long to start as the host does. So a command starts the sandbox that it needed last time
// before it loads anything else, and uses it if the config turns out to ask for exactly that sandbox again.
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findPlaces } from "#base/places.ts";
import { Child } from "./child.ts";
import type { Launch } from "./messages.ts";
import { runtimeStamp } from "./runtime.ts";

/** Undefined once the command's first sandbox has been asked for. */
let headStart: { file: string; child?: Child; identity?: string } | undefined;

/** Starts the sandbox that this command last used, if there is a note of one in the cache. */
export function giveHeadStart(command: string): void {
  if (!/^\w[\w-]*$/.test(command)) return;
  try {
    headStart = { file: join(findPlaces().cache, "launches", `${command}.json`) };
    const launch: Launch = JSON.parse(readFileSync(headStart.file, "utf8"));
    headStart.identity = identityOf(launch);
    headStart.child = new Child(launch);
    addEventListener("unload", () => headStart?.child?.kill());
  } catch { /* The sandbox starts when it is needed. */ }
}

/** A new sandbox process, or the one that has had a head start if it is the same in every way. */
export function startChild(launch: Launch): Child {
  if (!headStart) return new Child(launch);
  const { file, child, identity } = headStart;
  headStart = undefined;
  if (child?.alive && identity === identityOf(launch)) return child;
  child?.kill();
  remember(launch, file);
  return new Child(launch);
}

/** A process that started before the cache was deleted and restored holds files that are gone. */
function identityOf(launch: Launch): string {
  return JSON.stringify([launch, statSync(launch.workingFolder, { throwIfNoEntry: false })?.ino, runtimeStamp()]);
}

function remember(launch: Launch, file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify(launch), { mode: 0o600 });
  } catch { /* The next start is only slower. */ }
}
