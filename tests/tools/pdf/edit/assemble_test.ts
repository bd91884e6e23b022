import assert from "node:assert/strict";
import { Machine } from "../../../harness.ts";
import { encryptedPdf, formPdf, makePdf, numberedPdf, text } from "../fixtures.ts";
import { check, JUDGED, structureOf, textOf, unpacked } from "./judges.ts";

/** Four pages, i, ii, 1 and 2. Page 1 has a note, a web link, and a link by name to page 3. */
function bookPdf(name: string) {
  return numberedPdf(4, {
    edit(document) {
      const string = (value) => document.newString(value);
      const catalog = document.getTrailer().get("Root");
      catalog.put("Names", { Dests: { Names: [string("third"), [document.findPage(2), "XYZ", 0, 700, null]] } });
      catalog.put("PageLabels", { Nums: [0, { S: "r" }, 2, { S: "D" }] });
      const annotation = (entries) => document.addObject({ Rect: [0, 0, 50, 50], P: document.findPage(0), ...entries });
      document.findPage(0).put("Annots", [
        annotation({ Subtype: "Text", Contents: string(`Note on ${name}`) }),
        annotation({ Subtype: "Link", A: { S: "URI", URI: string("https://example.org/") } }),
        annotation({ Subtype: "Link", A: { S: "GoTo", D: string("third") } }),
      ]);
      const outline = document.outlineIterator();
      outline.insert({ title: `${name} start`, uri: "#page=1", open: true });
      outline.insert({ title: `${name} part`, uri: "#page=2", open: true });
      outline.prev();
      outline.down();
      outline.insert({ title: `${name} chapter`, uri: "#page=3", open: true });
      const now = new Date();
      document.insertEmbeddedFile("data.csv", document.addEmbeddedFile("data.csv", "text/csv", name, now, now));
    },
  });
}

function bookmarks(outlines) {
  return outlines.flatMap(({ title, destpageposfrom1, kids }) => [`${title}@${destpageposfrom1}`, ...bookmarks(kids)]);
}

/** What each annotation of a page says or leads to. */
function annotationsOn({ pages, object }, number: number) {
  return (object(object(pages[number - 1].object)["/Annots"]) ?? []).map(object).map((entry) => {
    const action = object(entry["/A"]) ?? {};
    return entry["/Contents"] ?? action["/URI"] ?? pages.findIndex((page) => page.object === action["/D"][0]) + 1;
  });
}

Deno.test("merge_pdf and split_pdf", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const [a, b] = ["A", "B"].map((name) => machine.write(`${name}.pdf`, bookPdf(name)));
  const merged = (paths, more = {}) =>
    session.data("merge_pdf", { paths, output: "all.pdf", overwrite: true, ...more });

  await test.step("a merge keeps each file's links, bookmarks, notes, labels and attachments", async () => {
    const { output, page_count } = await merged([a, b]);
    assert.equal(page_count, 8);
    await check(output);
    const file = await structureOf(output);
    assert.deepEqual(annotationsOn(file, 1), ["u:Note on A", "u:https://example.org/", 3]);
    assert.deepEqual(annotationsOn(file, 5), ["u:Note on B", "u:https://example.org/", 7]);
    assert.equal(bookmarks(file.outlines).join(), "A start@1,A part@2,A chapter@3,B start@5,B part@6,B chapter@7");
    assert.equal(file.pages.map(({ label }) => label["/S"] + label["/St"]).join(""), "/r1/r2/D1/D2/r1/r2/D1/D2");
    assert.equal(Object.keys(file.attachments).length, 2);
  });

  await test.step("twin fields keep their own values, and can be split apart again", async () => {
    const forms = ["Ada", "Bo", "Cy"].map((name) => machine.write(`${name}.pdf`, formPdf({ name })));
    const { output, renamed_fields } = await merged(forms);
    const texts = async (path) =>
      (await structureOf(path)).acroform.fields.filter(({ istext }) => istext)
        .map(({ fullname, value, pageposfrom1 }) => [fullname, value, pageposfrom1].join());
    assert.deepEqual(await texts(output), ["name,u:Ada,1", "name_2,u:Bo,2", "name_3,u:Cy,3"]);
    assert.equal(renamed_fields.length, 6);
    const part = await session.data("split_pdf", { path: output, pages: "2" });
    assert.deepEqual(await texts(part.output), ["name_2,u:Bo,1"]);
    assert.doesNotMatch(await unpacked(part.output), /\((Ada|Cy)\)/);
  });

  await test.step("a folder is merged in the order of its numbers, without the result of an earlier merge", async () => {
    for (const name of ["10.pdf", "2.PDF", "1.pdf"]) machine.write(`scans/${name}`, makePdf([text(name, 72, 72)]));
    machine.write("scans/notes.txt", "");
    for (let run = 0; run < 2; run++) {
      const { output, warnings } = await merged(["scans"], { output: "scans/all.pdf", bookmarks: true });
      assert.equal(await textOf(output), "1.pdf 2.PDF 10.pdf");
      assert.deepEqual(bookmarks((await structureOf(output)).outlines), ["1@1", "2@2", "10@3"]);
      assert.match(warnings.join(), /notes\.txt/);
    }
  });

  await test.step("one protected file protects the whole merge", async () => {
    const { output } = await merged([a, machine.write("locked.pdf", encryptedPdf("pw"))], { password: "pw" });
    await assert.rejects(check(output), /invalid password/);
    assert.match(await check(output, "pw"), /AESv3/);
  });

  await test.step("a layer that was off stays off", async () => {
    const layered = makePdf([`${text("Shown", 72, 72)}/OC /Draft BDC ${text("Draft", 72, 99)} EMC`], {
      edit(document) {
        const layer = document.addObject({ Type: "OCG", Name: "(Draft)" });
        document.findPage(0).get("Resources").put("Properties", { Draft: layer });
        document.getTrailer().get("Root").put("OCProperties", { OCGs: [layer], D: { OFF: [layer] } });
      },
    });
    const path = machine.write("layered.pdf", layered);
    assert.equal(await textOf((await merged([path, path])).output), "Shown Shown");
  });

  await test.step("chosen pages come in the order given, turned, with the links and bookmarks among them", async () => {
    const { output } = await session.data("split_pdf", { path: a, pages: "3,1", rotate: -90 });
    await check(output);
    assert.match(await textOf(output), /^This is page 3 .* page 1 of the sample\.$/);
    const file = await structureOf(output);
    assert.deepEqual(annotationsOn(file, 2), ["u:Note on A", "u:https://example.org/", 1]);
    assert.deepEqual(bookmarks(file.outlines), ["A start@2", "A part@1", "A chapter@1"]);
    assert.equal(file.object(file.pages[0].object)["/Rotate"], 270);
  });

  await test.step("every cuts a file into numbered parts, and says which links it dropped", async () => {
    const { outputs, warnings } = await session.data("split_pdf", { path: a, every: 2, output: "part{n}.pdf" });
    assert.deepEqual(outputs.map(({ output }) => output), [machine.path("part1.pdf"), machine.path("part2.pdf")]);
    assert.match(await textOf(outputs[1].output), /^This is page 3 .* page 4 of the sample\.$/);
    assert.equal(annotationsOn(await structureOf(outputs[0].output), 1).length, 2);
    assert.match(warnings.join(), /Dropped 1 link/);
    assert.equal((await session.data("split_pdf", { path: b })).outputs.length, 4);
    await session.fails("split_pdf", { path: a, pages: "5" }, "invalid_input", /has 4 pages/);
    await session.fails("split_pdf", { path: a, rotate: 45 }, "invalid_input", /90, 180 or 270/);
  });

  await test.step("a part holds nothing of other pages, even where they share their resources", async () => {
    const shared = makePdf(["/One Do", "/T#77o Do"], {
      edit(document) {
        const Resources = document.findPage(0).get("Resources");
        const form = (word) =>
          document.addStream(`% ${word}\n${text(word, 72, 72)}`, {
            Subtype: "Form",
            BBox: [0, 0, 595, 842],
            Resources,
          });
        Resources.put("XObject", { One: form("Private"), Two: form("Public") });
      },
    });
    const { output } = await session.data("split_pdf", { path: machine.write("shared.pdf", shared), pages: "2" });
    assert.equal(await textOf(output), "Public");
    assert.doesNotMatch(await unpacked(output), /Private/);
  });
});
