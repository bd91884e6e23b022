import type { Context } from "./tool.ts";

/** The part of a tool's context that says when its work must stop. */
export type Deadline = Pick<Context, "signal" | "timeLeft">;

/** The longest that a timer can wait. Given more, it fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * A timer's delay that ends `marginMs` before the deadline. The margin lets a tool report what was slow, before the
 * host reports a generic timeout.
 */
export function waitBefore({ timeLeft }: Pick<Deadline, "timeLeft">, marginMs: number): number {
  return Math.ceil(Math.min(Math.max(timeLeft() - marginMs, 1), MAX_TIMER_MS));
}
