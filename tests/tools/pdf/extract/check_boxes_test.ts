import assert from "node:assert/strict";
import { A4, fill, lines, makePdf, rule, scanOf, text } from "../fixtures.ts";
import { LEFT, sharedReader } from "./reader.ts";

const reader = sharedReader();

/** Each takes the left end of a box of 10 points, and the baseline of its line. */
const square = (x, y) => `0 G 0.8 w ${x} ${A4.height - y - 1} 10 10 re S\n`;
const cross = (x, y) => rule(x, y - 9, x + 10, y + 1) + rule(x, y + 1, x + 10, y - 9);
const tick = (x, y) =>
  `0 G 1.2 w ${x + 2} ${A4.height - y + 4} m ${x + 4} ${A4.height - y + 1} l ${x + 12} ${A4.height - y + 12} l S\n`;
const typed = (x, y) => text("X", x + 2, y - 0.5, { size: 9 });
const border = (x, y) => `0 g ${x} ${A4.height - y - 1} 10 10 re ${x + 1} ${A4.height - y} 8 8 re f*\n`;
function circle(x, y, radius = 5, paint = "S") {
  const [cx, cy, k] = [x + 5, A4.height - y + 4, 0.55 * radius];
  const arcs = [[1, 0, 0, 1], [0, 1, -1, 0], [-1, 0, 0, -1], [0, -1, 1, 0]].map(([a, b, c, d]) =>
    [
      cx + a * radius + c * k,
      cy + b * radius + d * k,
      cx + c * radius + a * k,
      cy + d * radius + b * k,
      cx + c * radius,
      cy + d * radius,
      "c",
    ].join(" ")
  );
  return `0 G 0 g ${cx + radius} ${cy} m ${arcs.join(" ")} ${paint}\n`;
}

function question(words, y, frame, mark, chosen) {
  return text(words, 72, y) + frame(215, y) + text("Yes", 229, y) + frame(262, y) + text("No", 276, y) +
    mark(chosen ? 215 : 262, y);
}
const answers = (markdown) =>
  markdown.match(/\[[x ]\]\W+(Yes|No)/g)?.map((answer) => answer.replace(/\][^YN]+/, "] ")).join(" ");

const SURVEY = lines(LEFT, 72, 100) + question("Is the mast stepped?", 220, square, cross, false) +
  question("Was the hull surveyed?", 250, square, tick, true) +
  question("Is there a life raft?", 280, square, typed, true);
const ANSWERS = "[ ] Yes [x] No [x] Yes [ ] No [x] Yes [ ] No";

Deno.test("drawn boxes are read with their crosses, ticks and typed marks", async () => {
  const markdown = await reader.markdown(makePdf([SURVEY]));
  assert.equal(answers(markdown), ANSWERS, markdown);
  assert.doesNotMatch(markdown, /X|Image/);
});

Deno.test("filled borders and radio circles are boxes too", async () => {
  const dot = (x, y) => circle(x, y, 2.5, "f");
  const page = question("Is the mast stepped?", 220, border, cross, true) +
    question("Is there a life raft?", 280, circle, dot, false);
  assert.equal(answers(await reader.markdown(makePdf([page]))), "[x] Yes [ ] No [ ] Yes [x] No");
});

Deno.test("boxes that are characters are spelled alike", async () => {
  const pdf = makePdf([text("A Yes B No", 72, 200, { font: "mono" })], {
    edit(document) {
      const map = "1 begincodespacerange <00> <ff> endcodespacerange 2 beginbfchar <41> <2610> <42> <2612> endbfchar";
      document.findPage(0).get("Resources", "Font", "mono").put(
        "ToUnicode",
        document.addStream(`begincmap ${map} endcmap`, {}),
      );
    },
  });
  assert.equal(answers(await reader.markdown(pdf)), "[ ] Yes [x] No");
});

Deno.test("the boxes of Wingdings and Wingdings 2 are read by their codes, which word processors give as private characters", async () => {
  for (const [name, empty, ticked] of [["Wingdings-Regular", "f0a8", "f0fe"], ["BCDEEE+Wingdings2", "f0a3", "f052"]]) {
    const boxes = text("A", 72, 200, { font: "symbols" }) + text("B", 120, 200, { font: "symbols" });
    const pdf = makePdf([boxes + text("Yes", 83, 200) + text("No", 131, 200)], {
      edit(document) {
        const map =
          `1 begincodespacerange <00> <ff> endcodespacerange 2 beginbfchar <41> <${empty}> <42> <${ticked}> endbfchar`;
        const ToUnicode = document.addStream(`begincmap ${map} endcmap`, {});
        const FontDescriptor = { Type: "FontDescriptor", FontName: name, Flags: 32 };
        const font = { Type: "Font", Subtype: "TrueType", BaseFont: name, FontDescriptor, ToUnicode };
        document.findPage(0).get("Resources", "Font").put(
          "symbols",
          document.addObject({ ...font, FirstChar: 65, LastChar: 66, Widths: [700, 700] }),
        );
      },
    });
    assert.equal(answers(await reader.markdown(pdf, { ocr: "never" })), "[ ] Yes [x] No", name);
  }
});

Deno.test("a legend, a comb and a framed number are no check boxes", async () => {
  const legend = fill([72, 191, 82, 201], [0.9, 0.2, 0.2]) + square(72, 200) + text("Imports", 86, 200) +
    square(72, 215) + text("Exports", 86, 215);
  const comb = text("Code", 72, 300) + [110, 120, 130].map((x) => square(x, 300)).join("");
  const numbered = square(72, 400) + text("7", 74, 399, { size: 9 }) + text("Harbour dues", 86, 400);
  assert.doesNotMatch(await reader.markdown(makePdf([legend + comb + numbered])), /\[[x ]\]/);
});

Deno.test("boxes are read on a crooked scan, and its letters and digit cells are not taken for boxes", async () => {
  const title = text("BOARD OF DOCKS", 72, 70, { size: 16, font: "bold" });
  const cells = text("Berth", 72, 330) +
    [110, 124, 138].map((x) => square(x, 330) + text("4", x + 2.5, 329, { size: 8 })).join("");
  const markdown = await reader.markdown(scanOf(makePdf([title + SURVEY + cells]), { degrees: 1.5 }));
  assert.equal(answers(markdown), ANSWERS, markdown);
  assert.equal(markdown.match(/\[[x ]\]/g).length, 6);
  assert.match(markdown, /BOARD OF DOCKS/);
});

Deno.test("on a scan, round and filled boxes are read, and a framed digit or a bullet is no box", async () => {
  const dot = (x, y) => circle(x, y, 2.5, "f");
  const solid = (x, y) => fill([x, y - 9, x + 10, y + 1]);
  const page = lines(LEFT, 72, 100) + question("Is the mast stepped?", 220, circle, dot, false) +
    question("Is there a life raft?", 250, square, solid, true) +
    square(72, 300) + text("7", 74.5, 299, { size: 8 }) + text("Harbour dues", 88, 300) +
    solid(130, 330) + text("Light dues", 146, 330);
  const markdown = await reader.markdown(scanOf(makePdf([page]), { degrees: 1 }));
  assert.equal(answers(markdown), "[ ] Yes [x] No [x] Yes [ ] No", markdown);
  assert.equal(markdown.match(/\[[x ]\]/g).length, 4, markdown);
});
