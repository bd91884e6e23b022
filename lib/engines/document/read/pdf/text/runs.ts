import { type Vocabulary, withLineEnded } from "../../../hyphens.ts";
import type { Run } from "../../../model.ts";
import { isSameStyle, type Word } from "./marks.ts";
import { UNSPACED } from "./patterns.ts";
import { type Phrase, readWords } from "./phrases.ts";
import { scriptsOf } from "./scripts.ts";

export { type Vocabulary, vocabularyOf } from "../../../hyphens.ts";

/** Lines as flowing text, with the words that they split made whole. */
export function runsOfLines(lines: Phrase[], vocabulary: Vocabulary): Run[] {
  const runs: Run[] = [];
  lines.forEach((line, index) => {
    const end = runs.at(-1);
    // Chinese and Japanese put no space between lines.
    if (end && !(UNSPACED.test(end.text.at(-1) ?? "") && UNSPACED.test(line.text[0]))) {
      end.text = withLineEnded(end.text, { upper: lines[index - 1].text, lower: line.text }, vocabulary);
    }
    const scripts = scriptsOf(line);
    let before: Word | undefined;
    for (const { word, spaced } of readWords(line.words)) {
      const continuesRun = before && scripts.size === 0 && isSameStyle(before, word) &&
        before.struck === word.struck && before.link === word.link;
      before = word;
      if (continuesRun) {
        runs.at(-1)!.text += spaced ? ` ${word.text}` : word.text;
        continue;
      }
      const run = runOf(word, scripts.get(word));
      // A footnote's number is set close against its first word.
      const followsNoteNumber = runs.length === 1 && runs[0].script && !run.script && /^\p{Lu}\p{Ll}/u.test(run.text);
      if (spaced || (followsNoteNumber && !runs[0].text.endsWith(" "))) runs.at(-1)!.text += " ";
      const last = runs.at(-1);
      if (last && isSameLook(last, run)) last.text += run.text;
      else runs.push(run);
    }
  });
  return runs;
}

function runOf({ text, bold, italic, mono, struck, color, link }: Word, script: Run["script"]): Run {
  return {
    text,
    ...bold && { bold },
    ...italic && { italic },
    ...mono && { code: true },
    ...struck && { struck },
    ...script && { script },
    ...color !== 0 && { style: { color: `#${color.toString(16).padStart(6, "0")}` } },
    ...link && { link },
  };
}

function isSameLook(a: Run, b: Run): boolean {
  return a.bold === b.bold && a.italic === b.italic && a.code === b.code && a.struck === b.struck &&
    a.script === b.script && a.style?.color === b.style?.color && a.link === b.link;
}
