// Writes superscripts and subscripts in plain characters, so that 10⁻⁷ is never read as 10−7.
import { chunkBy } from "#base/lists.ts";
import type { Run } from "./model.ts";

type Script = NonNullable<Run["script"]>;

const ON_THE_LINE = "0123456789+-−–=()";
const SHIFTED: Record<Script, string> = { super: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", sub: "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎" };
const OPERATOR: Record<Script, string> = { super: "^", sub: "_" };

/** Digits and signs that have superscript and subscript forms in Unicode. Commas separate several footnote numbers. */
const SHIFTABLE = /^[\d+\-−–=(),/ ]+$/;
/**
 * Superscripts that mean the same as plain text: a sign such as * or ®, an ordinal's ending, or note marks like (1).
 */
const SAME_ON_THE_LINE = /^([^\p{L}\d+\-−–]+|st|nd|rd|th|er|ère|ème|TM|SM|(\((\d{1,2}|[a-h])\),? ?|\[[\d,– -]+\])+)$/u;

/** The same runs with no `script`: raised and lowered text is written as in n², H₂O, 2^k, x_i and e^(a+b). */
export function withScriptsSpelled(runs: Run[]): Run[] {
  if (!runs.some(scriptOf)) return runs;
  const groups = chunkBy(
    runs,
    (run, [first]) => scriptOf(run) !== undefined && scriptOf(run) === scriptOf(first) && run.struck === first.struck,
  );
  return groups.map((group, index) => {
    const script = scriptOf(group[0]);
    if (!script) return group[0];
    const whole = group.map(({ text }) => text).join("");
    const text = whole.replace(/\S(.*\S)?/s, (core, _, start: number) => {
      const following = whole.slice(start + core.length) || (groups[index + 1]?.[0].text ?? "");
      return spell(core, script, following);
    });
    return { ...group[0], script: undefined, text };
  });
}

/** A footnote's mark has a spelling of its own. */
function scriptOf({ script, footnote }: Run): Script | undefined {
  return footnote ? undefined : script;
}

function spell(text: string, script: Script, following: string): string {
  if (SAME_ON_THE_LINE.test(text)) return text;
  if (SHIFTABLE.test(text)) return [...text].map((sign) => SHIFTED[script][ON_THE_LINE.indexOf(sign)] ?? sign).join("");
  const endsClearly = /^[\p{L}\d]+$/u.test(text) && !/^[\p{L}\d]/u.test(following);
  return OPERATOR[script] + (endsClearly ? text : `(${text})`);
}
