import type { Span } from "./series.ts";
import { formatTime, roundStep } from "./span.ts";

/** A labelled place on an axis. */
export interface Tick {
  at: number;
  label: string;
}

const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];
const DAY = 86_400;

/** Round values, evenly spaced, from at or below `min` to at or above `max`. */
export function valueTicks(min: number, max: number): Tick[] {
  const size = Math.max(Math.abs(min), Math.abs(max));
  const margin = max - min > size * 1e-9 ? 0 : size / 10 || 1;
  const rough = (max / 6 - min / 6) + margin / 3;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough)! * power;
  const [first, last] = [Math.floor((min - margin) / step), Math.ceil((max + margin) / step)];
  const thousands = size >= 1e4 && size < 1e21 ? Math.floor(Math.log10(size) / 3) : 0;
  return Array.from({ length: last - first + 1 }, (_, index) => {
    const at = (first + index) * step;
    return { at, label: at === 0 ? "0" : `${Number((at / 1000 ** thousands).toPrecision(12))}${PREFIXES[thousands]}` };
  });
}

/** Round times within a span, in UTC. */
export function timeTicks({ start, end }: Span): Tick[] {
  const step = roundStep((end - start) / 9);
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor(end / step) - first + 1 }, (_, index) => {
    const at = (first + index) * step;
    const [day, time] = formatTime(at).split("T");
    return { at, label: at % DAY === 0 ? day : time.slice(0, step < 60 ? 8 : 5) };
  });
}
