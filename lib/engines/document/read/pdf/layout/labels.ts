import { BoxIndex, overlapX, overlapY } from "../text/geometry.ts";
import { maxBy, partition } from "../../../../../base/lists.ts";
import { textBox, type Word } from "../text/marks.ts";
import { type Phrase, phraseOf, phrasesOf } from "../text/phrases.ts";

/** Moves each form field's value next to its label. One with no label in sight gets the name that the form gives it. */
export function withValuesAtLabels(phrases: Phrase[]): Phrase[] {
  const isValue = ({ field }: Word): boolean => field !== undefined;
  const [mixed, plain] = partition(phrases, ({ words }) => words.some(isValue));
  if (mixed.length === 0) return phrases;
  const [values, others] = partition(mixed.flatMap(({ words }) => words), isValue);
  const labels = [...plain, ...phrasesOf(others, [])];
  const index = new BoxIndex(labels);
  const filled = new Map<Phrase, Word[]>();
  const alone: Phrase[] = [];
  for (const value of values.sort((a, b) => a.box[0] - b.box[0])) {
    const found = labelOf(value, index);
    if (!found) {
      alone.push(phraseOf([{ ...value, text: `${value.field}: ${value.text}` }]));
      continue;
    }
    const { label, before } = found;
    const x = label.box[before ? 0 : 2];
    const moved = {
      ...value,
      size: label.size,
      baseline: label.baseline,
      box: textBox([x, x], label.baseline, label.size),
    };
    // The dots or underscores that stood for the blank have done their job.
    const words = filled.get(label) ??
      label.words.map((word) => ({ ...word, text: word.text.replace(/[._…]{3,}$/, "") }));
    filled.set(label, (before ? [moved, ...words] : [...words, moved]).filter(({ text }) => text));
  }
  return [...labels.map((label) => filled.has(label) ? phraseOf(filled.get(label)!) : label), ...alone];
}

/** A text's label is on its left or above it. A check box's is on whichever side is nearer. */
function labelOf({ box, size, text }: Word, index: BoxIndex<Phrase>): { label: Phrase; before?: boolean } | undefined {
  const near = index.meeting([box[0] - 30 * size, box[1] - 2 * size, box[2] + 3 * size, box[3]]);
  const level = near.filter((other) => overlapY(other.box, box) > 0.2 * size);
  const left = maxBy(level.filter((other) => other.box[0] < box[0]), (other) => other.box[2]);
  const right = maxBy(level.filter((other) => other.box[0] >= box[0]), (other) => -other.box[0]);
  const toLeft = left ? box[0] - left.box[2] : Infinity;
  if (/^\[[x ]\]$/.test(text) && right && right.box[0] - box[2] < toLeft) return { label: right, before: true };
  const above = maxBy(
    near.filter((other) =>
      !level.includes(other) && overlapX(other.box, box) > 0 && Math.abs(other.box[0] - box[0]) < 2 * size
    ),
    ({ baseline }) => baseline,
  );
  const label = left && (!above || toLeft < 3 * size || left.text.endsWith(":")) ? left : above;
  return label && { label };
}
