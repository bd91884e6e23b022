import { type Series, type Span, type Statistics, statisticsOf } from "./series.ts";

const BARS = "▁▂▃▄▅▆▇█";
const GAP = "·";
const WIDTH = 20;

/** The shape of a series between its own least and most, with a dot where it has no sample. */
export function sparkline({ times, values, min, max, mean }: Series & Statistics, { start, end, step }: Span): string {
  const slots = Math.floor((end - start) / step + 1e-6) + 1;
  const stretches = Array.from({ length: Math.min(WIDTH, slots) }, (): number[] => []);
  values.forEach((value, index) => {
    const slot = Math.min(Math.max(Math.round((times[index] - start) / step), 0), slots - 1);
    stretches[Math.floor(slot * stretches.length / slots)].push(value);
  });
  const extremes = max - mean >= mean - min ? [max, min] : [min, max];
  return stretches.map(statisticsOf).map((stretch) => {
    if (Number.isNaN(stretch.mean)) return GAP;
    // A mean would flatten the one spike that the reader is looking for.
    const value = extremes.find((extreme) => extreme === stretch.max || extreme === stretch.min) ?? stretch.mean;
    return BARS[Math.round((value - min) / (max - min) * (BARS.length - 1)) || 0];
  }).join("");
}
