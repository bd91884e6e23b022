// Ties the values of a filled form to their labels, before the page is laid out.
import type { PDFPage } from "mupdf";
import { type Box, boxAround, boxOf, centreY, covers, holds } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { withWidgets } from "../ink/fields.ts";
import type { View } from "../ink/record.ts";
import { withoutFrames } from "../text/check_boxes.ts";
import type { Marks, Word } from "../text/marks.ts";
import type { Blank } from "./captions.ts";
import { type Label, labelsOf, SEPARATOR } from "./labels.ts";

/** The blanks that a page's fields make. */
function blanksOf({ page, matrix }: View): Blank[] {
  return withWidgets(page as PDFPage, (widgets) =>
    widgets.map((widget) => ({
      box: transform(boxOf(widget.getBounds()), matrix),
      isSwitch: widget.isCheckbox() || widget.isRadioButton(),
      maxLength: widget.getObject().getInheritable("MaxLen").asNumber(),
    })));
}

/** In ems: an option that is nearer than this to its box is read in one phrase with it, a space away. */
const OPTION = { reach: 1.5, space: 0.3 };

/** Ties each value to its label, and makes one word of a number that is spread over several boxes. */
export function withLabelledValues(marks: Marks, view: View): Marks {
  if (!marks.words.some(({ field }) => field !== undefined)) return marks;
  const blanks = blanksOf(view);
  const words = new SpatialIndex(marks.words);
  const valueIn = ({ box }: Blank): Word | undefined =>
    words.meeting(box).find((word) => word.field !== undefined && covers(box, word.box.left, centreY(word.box)));
  const changes = new Map<Word, Word[]>();
  for (const [blank, label] of labelsOf(blanks, marks)) {
    const { parts = [blank] } = label;
    const values = parts.flatMap((part) => valueIn(part) ?? []);
    if (blank !== parts[0] || values.length === 0) continue;
    const span = boxAround(parts);
    const separators = parts.length === 1
      ? []
      : words.meeting(span).filter((word) =>
        word.field === undefined && SEPARATOR.test(word.text) && holds(span, word.box)
      );
    const pieces = [...values, ...separators].sort((a, b) => a.box.left - b.box.left);
    const text = pieces.map((piece) => separators.includes(piece) ? piece.text.replace("–", "-") : piece.text)
      .join(separators.length > 0 ? "" : " ");
    const value = { ...values[0], text, field: label.text || values[0].field };
    for (const piece of pieces) changes.set(piece, []);
    changes.set(values[0], [blank.isSwitch ? besideOption(value, label, words) : atCaption(value, label, span)]);
  }
  return {
    ...withoutFrames(marks, blanks.filter(({ isSwitch }) => isSwitch)),
    words: marks.words.flatMap((word) => changes.get(word) ?? [word]),
  };
}

/** Stretches a check box up to the option after it, so that no column comes between the two. */
function besideOption(value: Word, { text }: Label, words: SpatialIndex<Word>): Word {
  const { box, size } = value;
  const y = centreY(box);
  const after = words.meeting({ left: box.right, top: y, right: box.right + OPTION.reach * size, bottom: y });
  const option = maxBy(after.filter((word) => word.box.left > box.right), (word) => -word.box.left);
  if (!option || !text.includes(option.text)) return value;
  return { ...value, box: { ...box, right: Math.max(option.box.left - OPTION.space * size, box.right) } };
}

/** Moves a value up or down to the end of its caption, which a table's row would otherwise list before all values. */
function atCaption(value: Word, { end }: Label, blank: Box): Word {
  if (!end) return value;
  if (end.box.right < blank.left + end.size) return { ...value, labelEnd: end.box };
  const { size, baseline, box } = end;
  return { ...value, size, baseline, box: { ...box, left: box.right }, labelEnd: box };
}
