const MINUTE_MS = 60_000;

/** A token bucket that allows a number of requests a minute. */
export class Allowance {
  #left: number;
  #counted = performance.now();

  constructor(private perMinute: number) {
    this.#left = perMinute;
  }

  /** Takes `count` and returns 0, or takes nothing and returns the seconds to wait. */
  take(count = 1): number {
    const now = performance.now();
    this.#left = Math.min(this.#left + (now - this.#counted) * this.perMinute / MINUTE_MS, this.perMinute);
    this.#counted = now;
    if (this.#left < count) return Math.ceil((count - this.#left) * 60 / this.perMinute);
    this.#left -= count;
    return 0;
  }
}
