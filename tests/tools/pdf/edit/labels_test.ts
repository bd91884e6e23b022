import assert from "node:assert/strict";
import { A4, makePdf, rule, text } from "../fixtures.ts";
import { sharedReader } from "../extract/reader.ts";

const reader = sharedReader();
const print = (words, x, y) => text(words, x, y, { size: 9 });
const blank = (name, box, more = {}) => ({ name, box, FT: "Tx", ...more });
const tick = (name, x, y, state = "Yes", more = {}) => ({
  name,
  box: [x, y - 8, x + 9, y + 1],
  FT: "Btn",
  state,
  ...more,
});

/** A page with these fields. A field's `box` is from the top left. */
function form(drawing: string[], fields, { rotate = 0 } = {}) {
  return makePdf([drawing.join("")], {
    edit(document) {
      const look = () => document.addStream("", { Subtype: "Form", BBox: [0, 0, 9, 9] });
      const widgets = fields.map(({ name, box: [left, top, right, bottom], state, tooltip, ...rest }) =>
        document.addObject({
          Subtype: "Widget",
          F: 4,
          T: document.newString(name),
          Rect: [left, A4.height - bottom, right, A4.height - top],
          ...tooltip && { TU: document.newString(tooltip) },
          ...state && { AS: "Off", AP: { N: { [state]: look(), Off: look() } } },
          ...rest,
        })
      );
      document.findPage(0).put("Annots", widgets);
      document.findPage(0).put("Rotate", rotate);
      document.getTrailer().get("Root").put("AcroForm", { Fields: widgets });
    },
  });
}

const fieldsOf = async (path) => (await reader.session.data("pdf_status", { path })).fields;
const labelsOf = async (pdf) => (await fieldsOf(reader.save(pdf))).map(({ label }) => label);

const LAYOUTS = {
  "before the blank, near or far": [
    [print("Boat:", 72, 110), print("Home port . . . . . . . . . .", 72, 130), print("Flag", 330, 130)],
    [blank("a", [200, 100, 300, 113]), blank("b", [200, 120, 300, 133]), blank("c", [355, 120, 450, 133])],
    ["Boat", "Home port", "Flag"],
  ],
  "at the top of ruled cells": [
    [
      ...[100, 126, 152].map((y) => rule(70, y, 470, y)),
      rule(270, 100, 270, 152),
      ...[print("Owner", 73, 109), print("Skipper", 273, 109), print("Street", 73, 135), print("Town", 273, 135)],
    ],
    [
      blank("a", [71, 112, 269, 126]),
      blank("b", [271, 112, 470, 126]),
      blank("c", [71, 138, 269, 152]),
      blank("d", [271, 127, 470, 152]),
    ],
    ["Owner", "Skipper", "Street", "Town"],
  ],
  "under lines to write on": [
    [print("Printed name", 72, 124), print("Place", 300, 124), print("Witness", 72, 160)],
    [blank("a", [72, 100, 250, 114]), blank("b", [300, 100, 450, 114]), blank("c", [72, 136, 250, 150])],
    ["Printed name", "Place", "Witness"],
  ],
  "for the lines that an answer runs on to, beside a note in the margin": [
    [
      print("4 List your cargo:", 150, 110),
      ...["Use a second", "sheet if you", "need to."].map((line, index) => print(line, 60, 122 + 11 * index)),
      print("5", 140, 160),
      print("Next port", 150, 160),
    ],
    [
      blank("a", [230, 101, 480, 113]),
      blank("b", [150, 114, 480, 126]),
      blank("c", [150, 127, 480, 139]),
      blank("d", [200, 151, 300, 163]),
    ],
    ["4 List your cargo", "4 List your cargo, blank 2", "4 List your cargo, blank 3", "5 Next port"],
  ],
  "for lines whose numbers have a full stop": [
    [
      print("16. Harbour dues", 72, 110),
      print("16.", 400, 110),
      print("17. Light dues", 72, 130),
      print("17.", 400, 130),
    ],
    [blank("a", [420, 101, 500, 113]), blank("b", [420, 121, 500, 133])],
    ["16. Harbour dues", "17. Light dues"],
  ],
  "for answers whose columns are headed far above": [
    [
      print("Yes", 427, 100),
      print("No", 458, 100),
      print("Is there a raft?", 72, 115),
      print("Is the radio licensed?", 72, 200),
    ],
    [tick("a", 430, 115), tick("b", 460, 115), tick("c", 430, 200), tick("d", 460, 200)],
    ["Is there a raft?: Yes", "Is there a raft?: No", "Is the radio licensed?: Yes", "Is the radio licensed?: No"],
  ],
  "in cells of their own": [
    [
      ...[98, 116, 134].map((y) => rule(70, y, 470, y)),
      rule(200, 98, 200, 134),
      print("Length", 73, 110),
      print("Beam", 73, 128),
    ],
    [blank("a", [201, 99, 469, 115]), blank("b", [201, 117, 469, 133])],
    ["Length", "Beam"],
  ],
  "on numbered lines": [
    [print("1", 72, 110), print("Mooring fees", 90, 110), print("1", 385, 110), print("2", 72, 124)]
      .concat(
        print("Fuel that was bought in the year, less any", 90, 124),
        print("that was sold", 90, 135),
        print("2", 385, 135),
      ),
    [blank("a", [400, 101, 470, 113]), blank("b", [400, 126, 470, 138])],
    ["1 Mooring fees", "2 Fuel that was bought in the year, less any that was sold"],
  ],
  "over the columns of a table": [
    [print("Crew", 72, 96), print("Rank", 202, 96)],
    [0, 1].flatMap((row) => [72, 202].map((x) => blank(`f${row}${x}`, [x, 100 + 15 * row, x + 128, 114 + 15 * row]))),
    ["Crew, row 1", "Rank, row 1", "Crew, row 2", "Rank, row 2"],
  ],
  "around a grid of answers": [
    [print("Good", 246, 96), print("Poor", 296, 96), print("Showers", 72, 112), print("Pontoons", 72, 128)],
    [tick("a", 250, 112), tick("b", 300, 112), tick("c", 250, 128), tick("d", 300, 128)],
    ["Showers: Good", "Showers: Poor", "Pontoons: Good", "Pontoons: Poor"],
  ],
  "after or before check boxes": [
    [
      print("Insured?", 72, 110),
      print("Yes", 143, 110),
      print("No", 193, 110),
      print("Sail", 72, 170),
      print("Motor", 115, 170),
    ],
    [tick("a", 130, 110), tick("b", 180, 110), tick("c", 91, 170), tick("d", 142, 170)],
    ["Insured? Yes", "Insured? No", "Sail", "Motor"],
  ],
  "in a tooltip, unless an editor made that up": [
    [print("No.", 72, 110), print("Berth", 72, 150)],
    [
      blank("a", [100, 100, 200, 113], { tooltip: "Number of the sail" }),
      blank("b", [100, 140, 200, 153], { tooltip: "Text2" }),
    ],
    ["Number of the sail", "Berth"],
  ],
};

for (const [layout, [drawing, fields, labels]] of Object.entries(LAYOUTS)) {
  Deno.test(`labels are found ${layout}`, async () => assert.deepEqual(await labelsOf(form(drawing, fields)), labels));
}

Deno.test("on a rotated page, labels are the same and boxes are as a viewer shows them", async () => {
  const [drawing, fields, labels] = LAYOUTS["before the blank, near or far"];
  const found = await fieldsOf(reader.save(form(drawing, fields, { rotate: 90 })));
  assert.deepEqual(found.map(({ label }) => label), labels);
  assert.deepEqual(found[0].box, [842 - 113, 200, 842 - 100, 300]);
});

Deno.test("fill_pdf takes labels", async (test) => {
  const path = reader.save(form([
    ...[print("Licence number", 72, 96), print("-", 116, 111), print("-", 156, 111)],
    ...[print("Phone:", 72, 150), print("Phone:", 72, 180), print("Tax number:", 72, 210)],
    ...[
      print("7  Owner's name (in full):", 72, 240),
      print("Hull:", 72, 270),
      print("Wood", 133, 270),
      print("Steel", 193, 270),
    ],
    ...[print("Summer", 85, 320), print("Winter", 165, 320)],
  ], [
    ...[["p1", 72, 112, 3], ["p2", 124, 152, 2], ["p3", 164, 220, 4]].map(([name, left, right, MaxLen]) =>
      blank(name, [left, 100, right, 115], { MaxLen })
    ),
    ...[blank("t1", [110, 140, 250, 153]), blank("t2", [110, 170, 250, 183])],
    ...[blank("tax", [130, 200, 250, 213], { MaxLen: 6 }), blank("owner", [180, 230, 350, 243])],
    ...[tick("hull", 120, 270, "0", { Ff: 1 << 15 }), tick("hull", 180, 270, "1", { Ff: 1 << 15 })],
    ...[tick("term[0]", 72, 320, "1", { AS: "1" }), tick("term[1]", 152, 320, "2")],
  ]));
  const filled = async (fields) => {
    const { output } = await reader.session.data("fill_pdf", { path, fields, overwrite: true });
    return Object.fromEntries(
      (await fieldsOf(output)).filter(({ value }) => value).map(({ name, value }) => [name, value]),
    );
  };

  await test.step("one value fills the boxes of a number", async () => {
    for (
      const fields of [{ "licence number": "078-05-1120" }, { "Licence number": "078051120" }, { p1: "078 05 1120" }]
    ) {
      assert.deepEqual(await filled(fields), { p1: "078", p2: "05", p3: "1120", "term[0]": true });
    }
    assert.deepEqual(await filled({ p2: "05", "Tax number": "12-34-56" }), {
      p2: "05",
      tax: "123456",
      "term[0]": true,
    });
  });

  await test.step("the number reads back whole, beside its label", async () => {
    const fields = { "Licence number": "078051120" };
    const { output } = await reader.session.data("fill_pdf", { path, fields, overwrite: true });
    assert.match((await reader.session.call("extract_pdf", { path: output })).text, /Licence number 078-05-1120/);
  });

  await test.step("a label's start, a line's number and a printed option will do", async () => {
    assert.deepEqual(await filled({ "Owner’s name": "Ama", Hull: "steel", Winter: true }), {
      owner: "Ama",
      hull: "1",
      "term[1]": true,
    });
    assert.equal((await filled({ "line 7": "Kofi" })).owner, "Kofi");
  });

  await test.step("what is ambiguous or does not fit is refused", async () => {
    const cases = [
      [{ Phone: "1" }, /"Phone" fits 2 fields.*"t1".*110,140,250,153.*"t2"/],
      [{ "Licence number": "07805112" }, /3 boxes of 3, 2, 4 characters/],
      [{ "Licence number": "1120-05-078" }, /3 boxes/],
      [{ owner: "a", "7": "b" }, /given twice/],
      [{ Licence: "1" }, /no field "Licence"/],
    ];
    for (const [fields, message] of cases) {
      await reader.session.fails("fill_pdf", { path, fields, overwrite: true }, "invalid_input", message);
    }
  });
});
