// Draws docs/images/page-and-markdown.png: a page that is made here, beside what extract_pdf makes of it.
import { loadMupdf } from "#engines/mupdf.ts";
import type { Machine } from "../harness.ts";
import { box, draw, FONTS, placed, writing } from "../pictures/draw.ts";
import { png } from "../pictures/formats.ts";
import { A4, lines, makePdf, rule, text } from "../tools/pdf/fixtures.ts";

const { ColorSpace, Document, Matrix } = await loadMupdf();

const PAGE = { width: 470, height: 440, zoom: 1.5 };
const PICTURE = { width: 1480, height: 740, margin: 24, top: 56 };
const MARKDOWN_COLUMNS = 70;

const FIGURES = [
  ["Route", "2023", "2024"],
  ["North Quay", "41,200", "48,950"],
  ["Island loop", "18,760", "17,310"],
  ["Night service", "6,040", "9,875"],
];

function samplePdf() {
  const heading = { size: 13, font: "bold" };
  const leftColumn = [
    "The ferries carried more passengers",
    "than in any earlier year. Most of the",
    "growth came from the new timetable,",
    "which added a boat at North Quay in",
    "the morning and kept the night service",
    "running through the winter.",
  ];
  const rightColumn = [
    "The island loop was quieter, because",
    "its pier was closed for repairs during",
    "May and June. The repairs are now",
    "finished, and bookings for the coming",
    "summer are back at their usual level",
    "on all three of the routes.",
  ];
  const table = FIGURES.flatMap((row, index) =>
    row.map((cell, column) =>
      text(cell, [46, 250, 350][column], 254 + index * 19, { font: index ? "regular" : "bold" })
    )
  );
  const drawing = [
    text("Harbour Ferries in 2024", 40, 60, { size: 22, font: "bold" }),
    text("Summary", 40, 96, heading),
    lines(leftColumn, 40, 118),
    lines(rightColumn, 250, 118),
    text("Passengers", 40, 226, heading),
    ...table,
    ...[240, 260, 318].map((y) => rule(40, y, 430, y)),
    text("Next year", 40, 352, heading),
    lines(["• Replace the oldest boat.", "• Sell tickets on board."], 46, 374),
  ];
  const crop = (document) => document.findPage(0).put("MediaBox", [0, A4.height - PAGE.height, PAGE.width, A4.height]);
  return makePdf([drawing.join("")], { edit: crop });
}

/** The picture, as a PNG. */
export async function drawPageAndMarkdown(machine: Machine) {
  const pdf = samplePdf();
  const { stdout: markdown } = await machine.run(["extract-pdf", machine.write("report.pdf", pdf)]);
  const wrapped = markdown.replace(
    new RegExp(`(?=.{${MARKDOWN_COLUMNS + 1}})(.{1,${MARKDOWN_COLUMNS}}) `, "g"),
    "$1\n",
  );
  const page = Document.openDocument(pdf, "application/pdf").loadPage(0)
    .toPixmap(Matrix.scale(PAGE.zoom, PAGE.zoom), ColorSpace.DeviceRGB);

  const { width, height, margin, top } = PICTURE;
  const markdownLeft = page.getWidth() + 2 * margin;
  const caption = { y: top - 18, size: 20, font: FONTS.mono, ink: "#24292f" };
  return png(draw(width, height, [
    writing(["report.pdf"], { ...caption, x: margin }),
    placed(page, Matrix.translate(margin, top)),
    writing(["$ toolbox extract-pdf report.pdf"], { ...caption, x: markdownLeft }),
    box([markdownLeft, top, width - margin - markdownLeft, page.getHeight()], { fill: "#1f2430" }),
    writing(wrapped.split("\n"), { x: markdownLeft + 18, y: top + 34, size: 15.5, font: FONTS.mono, ink: "#e6edf3" }),
  ], "#e8ebef"));
}
