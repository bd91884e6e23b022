import type { History } from "../../servers/prometheus.ts";

/** A number from 0 to 1 that looks random, and is the same in every run. */
export function noise(...seeds: number[]) {
  return Math.abs(Math.sin(seeds.reduce((sum, seed) => sum * 131.7 + seed + 1, 0) * 12.9898) * 43758.5453) % 1;
}

/** The workers of `fleet` that are unlike the rest. */
export const PLANTED = { 17: "high", 101: "spike", 202: "dip", 303: "low", 404: "ends early" };

/** A metric `latency_ms` of many workers, with labels as long as those of containers. */
export function fleet(size: number, samples: number): History[] {
  return Array.from({ length: size }, (_, worker) => ({
    series: `latency_ms{job="transcode",pod="worker-${worker}",zone="z${worker % 3}",` +
      `id="/kubepods/burstable/${String(noise(worker)).slice(2).repeat(5)}"}`,
    value(sample) {
      const usual = 100 + 20 * noise(worker) + 10 * noise(worker, sample);
      const isMoment = sample === Math.floor(samples / 2);
      const odd = {
        "high": usual * 3,
        "spike": isMoment ? 900 : usual,
        "dip": isMoment ? 2 : usual,
        "low": usual / 10,
        "ends early": sample < samples / 2 ? usual : undefined,
      };
      return worker in PLANTED ? odd[PLANTED[worker]] : usual;
    },
  }));
}
