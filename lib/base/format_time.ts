import { formatDuration } from "./format.ts";

/** A time with its age, such as "2025-03-14T03:00:01Z (6h 2m ago)". A model does not know the current time. */
export function describeMoment(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const distance = formatDuration(Math.max(Math.abs(seconds), 1));
  return `${time} (${seconds < 0 ? `in ${distance}` : `${distance} ago`})`;
}

/** Milliseconds since 1970 as ISO 8601, to the second. */
export function isoSeconds(milliseconds: number): string {
  return toSecond(new Date(milliseconds).toISOString());
}

/** An ISO 8601 time without its fraction of a second. */
export function toSecond(time: string): string {
  return time.replace(/\.\d+/, "");
}
