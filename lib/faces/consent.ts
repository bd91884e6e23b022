// Questions for the user. With no terminal the answer is always no, so that no script or agent gives it.
import type { Places } from "#base/places.ts";
import { Masker } from "#base/secrets/masker.ts";
import { approve, grantsOf, standingOf } from "#host/config/approvals.ts";

/** Asks a question that takes yes or no. */
export function ask(question: string): boolean {
  // The question may quote a project's files, so control characters are removed.
  return Deno.stdin.isTerminal() && confirm(question.replace(/[^\P{C}\n]/gu, "?"));
}

/** Whether a project's config file is approved, after asking if it is not. */
export async function approveIfAllowed(file: string, places: Places): Promise<boolean> {
  if (standingOf(file, places) === "approved") return true;
  const grants = new Masker().text(grantsOf(file).map((line) => `  ${line}\n`).join(""));
  if (!ask(`${file} grants this:\n${grants}Allow it?`)) return false;
  await approve(file, places);
  return true;
}
