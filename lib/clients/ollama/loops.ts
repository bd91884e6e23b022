/** A table may have a few equal rows, and a form may have a long line, but neither repeats for this many characters. */
const MIN_LOOP_CHARS = 800;
const MIN_REPEATS = 8;
const MAX_PERIOD = 1_000;

/** Whether a text ends with one piece repeated many times. */
export function loopIn(text: string): boolean {
  for (let period = 1; period <= MAX_PERIOD; period++) {
    const start = text.length - Math.max(MIN_LOOP_CHARS, MIN_REPEATS * period);
    if (start < 0) return false;
    let at = text.length - 1;
    while (at - period >= start && text[at] === text[at - period]) at--;
    if (at - period < start) return true;
  }
  return false;
}
