const BYTE_UNITS = ["B", "KB", "MB", "GB", "TB", "PB"];
const TIME_UNITS: [string, number][] = [["d", 86_400], ["h", 3_600], ["m", 60], ["s", 1]];

/** A size such as "1.5 MB", in powers of 1,024. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power]}`;
}

/** A length of time in its two largest units, such as "3h 5m". */
export function formatDuration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)}ms`;
  const first = TIME_UNITS.findIndex(([, size]) => seconds >= size);
  const [[unit, size], next] = TIME_UNITS.slice(first);
  const rest = next ? Math.floor((seconds % size) / next[1]) : 0;
  return `${Math.floor(seconds / size)}${unit}${rest ? ` ${rest}${next[0]}` : ""}`;
}

/** A count with its noun, such as "1 page" or "3 pages". */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : many}`;
}

/** The text, or its start and "…" when it is longer than `length`. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${cutAt(text, length - 1)}…`;
}

/** The first `length` code units of a text, or one fewer if the cut would split a surrogate pair. */
export function cutAt(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}
