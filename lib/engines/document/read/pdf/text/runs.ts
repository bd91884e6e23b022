import type { Run } from "../../../model.ts";
import type { Word } from "./marks.ts";
import { UNSPACED } from "./patterns.ts";
import { inReadingOrder, type Phrase, spaceBefore } from "./phrases.ts";

/** The words that a page spells out whole, in lower case. They tell a broken word from a hyphenated one. */
export type Vocabulary = Set<string>;

const RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const LINKING_WORD = /^(the|of|to|and|by|in|on|for|a|as|year|month|day)$/;
const KEEPS_HYPHEN = /^(self|non|well|half|cross|anti|long|short|high|low|full|all|semi|socio|e)$/;

/** The vocabulary of some lines, without the halves of words at their ends. */
export function vocabularyOf(lines: Phrase[]): Vocabulary {
  const inner = lines.map(({ text }) => text.toLowerCase().replace(/^\S+|\S+-$/g, "")).join(" ");
  return new Set(inner.match(/\p{L}+(-\p{L}+)*/gu));
}

/** Lines as flowing text, with the words that they split made whole. */
export function runsOfLines(lines: Phrase[], vocabulary: Vocabulary): Run[] {
  const runs: Run[] = [];
  for (const line of lines) {
    inReadingOrder(line.words).forEach((word, index, words) => {
      const last = runs.at(-1);
      if (last && index === 0) last.text = endOfLine(last.text, word.text, vocabulary);
      // A footnote's number is set close against its first word.
      else if (index === 1 && runs.length === 1 && last?.script && /^\p{Lu}\p{Ll}/u.test(word.text)) {
        last.text += " ";
      } else if (last) last.text += spaceBefore(word, words[index - 1]);
      const run = runOf(word, line, last?.text ?? "");
      if (last && isSameLook(last, run)) last.text += run.text;
      else runs.push(run);
    });
  }
  return runs;
}

function runOf({ text, bold, italic, mono, color, link, size, baseline }: Word, line: Phrase, before: string): Run {
  const raised = size < 0.85 * line.size && baseline < line.baseline - 0.2 * line.size;
  // Set on the line, a power or a footnote's mark would change the number before it.
  const kept = raised && /\d[.,]?$/.test(before.slice(-2)) && /^\d+$/.test(text);
  return {
    text: kept ? text.replace(/\d/g, (digit) => RAISED_DIGITS[Number(digit)]) : text,
    ...bold && { bold },
    ...italic && { italic },
    ...mono && { code: true },
    ...raised && !kept && { script: "super" },
    ...color !== 0 && { style: { color: `#${color.toString(16).padStart(6, "0")}` } },
    ...link && { link },
  };
}

function isSameLook(a: Run, b: Run): boolean {
  return a.bold === b.bold && a.italic === b.italic && a.code === b.code && a.script === b.script &&
    a.style?.color === b.style?.color && a.link === b.link;
}

/** A line's text, ready for the next line to be added to it. */
function endOfLine(text: string, next: string, vocabulary: Vocabulary): string {
  const last = text.slice(-200).split(" ").at(-1)!;
  if (UNSPACED.test(last.at(-1) ?? "") && UNSPACED.test(next[0])) return text;
  if (/^\W?(https?:|www\.).*[/_=-]$/.test(last)) return text;
  if (!/[\p{L}\d][-‐]$/u.test(last) || /^(and|or|und|oder|to)$/.test(next)) return `${text} `;
  const [, chain, head] = /^\P{L}*((?:\p{L}+-)*)(\p{L}+)[-‐]$/u.exec(last.toLowerCase()) ?? [];
  const tail = (/^\p{Ll}+/u.exec(next) ?? (last === last.toUpperCase() ? /^\p{Lu}{3,}/u.exec(next) : null))?.[0]
    .toLowerCase();
  if (!head || !tail) return text;
  if (vocabulary.has(head + tail)) return text.slice(0, -1);
  const compound = vocabulary.has(`${head}-${tail}`) || KEEPS_HYPHEN.test(head) ||
    (chain !== "" && (vocabulary.has(head) || LINKING_WORD.test(head))) ||
    (head.length > 3 && tail.length > 3 && vocabulary.has(head) && vocabulary.has(tail));
  return compound ? text : text.slice(0, -1);
}
