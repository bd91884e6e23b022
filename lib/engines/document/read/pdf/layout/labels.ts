import { holds, overlapX, overlapY } from "#base/box.ts";
import { maxBy, partition } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { textBox, type Word } from "../text/marks.ts";
import { type Phrase, phraseOf, phrasesOf } from "../text/phrases.ts";

/** Moves each form field's value next to its label. One with no label in sight gets the name that the form gives it. */
export function withValuesAtLabels(phrases: Phrase[]): Phrase[] {
  const isValue = ({ field }: Word): boolean => field !== undefined;
  const [mixed, plain] = partition(phrases, ({ words }) => words.some(isValue));
  if (mixed.length === 0) return phrases;
  const [values, others] = partition(mixed.flatMap(({ words }) => words), isValue);
  const labels = [...plain, ...phrasesOf(others, [])];
  const index = new SpatialIndex(labels);
  const filled = new Map<Phrase, Word[]>();
  const alone: Phrase[] = [];
  for (const value of values.sort((a, b) => a.box.left - b.box.left)) {
    const found = labelOf(value, index);
    if (!found) {
      alone.push(phraseOf([{ ...value, text: `${value.field}: ${value.text}` }]));
      continue;
    }
    const { label, before } = found;
    const x = before ? label.box.left : label.box.right;
    const moved = {
      ...value,
      size: label.size,
      baseline: label.baseline,
      box: textBox([x, x], label.baseline, label.size),
    };
    // The dots or underscores that marked the blank are no longer needed.
    const words = filled.get(label) ??
      label.words.map((word) => ({ ...word, text: word.text.replace(/[._…]{3,}$/, "") }));
    filled.set(label, (before ? [moved, ...words] : [...words, moved]).filter(({ text }) => text));
  }
  return [...labels.map((label) => filled.has(label) ? phraseOf(filled.get(label)!) : label), ...alone];
}

/** Unless its place is known, a text's label is on its left or above it. A check box's is on whichever side is nearer. */
function labelOf(
  { box, size, text, labelEnd }: Word,
  index: SpatialIndex<Phrase>,
): { label: Phrase; before?: boolean } | undefined {
  if (labelEnd) {
    const label = index.meeting(labelEnd).find((phrase) => holds(phrase.box, labelEnd));
    return label && { label };
  }
  const near = index.meeting({
    left: box.left - 30 * size,
    top: box.top - 2 * size,
    right: box.right + 3 * size,
    bottom: box.bottom,
  });
  const level = near.filter((other) => overlapY(other.box, box) > 0.2 * size);
  const left = maxBy(level.filter((other) => other.box.left < box.left), (other) => other.box.right);
  const right = maxBy(level.filter((other) => other.box.left >= box.left), (other) => -other.box.left);
  const toLeft = left ? box.left - left.box.right : Infinity;
  if (/^\[[x ]\]$/.test(text) && right && right.box.left - box.right < toLeft) return { label: right, before: true };
  const above = maxBy(
    near.filter((other) =>
      !level.includes(other) && overlapX(other.box, box) > 0 && Math.abs(other.box.left - box.left) < 2 * size
    ),
    ({ baseline }) => baseline,
  );
  const label = left && (!above || toLeft < 3 * size || left.text.endsWith(":")) ? left : above;
  return label && { label };
}
