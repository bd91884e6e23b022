import { messageOf } from "#base/errors.ts";
import type { Check } from "./toolset.ts";

/** A check that passes with the text that `attempt` returns, and fails with the message that it throws. */
export async function checkThat(name: string, attempt: () => string | Promise<string>): Promise<Check> {
  try {
    return { name, status: "ok", detail: await attempt() };
  } catch (error) {
    return { name, status: "failed", detail: messageOf(error) };
  }
}
