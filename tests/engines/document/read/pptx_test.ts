import assert from "node:assert/strict";
import Pptx from "pptxgenjs";
import { png } from "../../../tools/pdf/convert/images.ts";
import { read } from "./office_files.ts";

function deck() {
  const pptx = new Pptx();
  const title = { placeholder: { options: { name: "title", type: "title", x: 1, y: 4, w: 6, h: 1 }, text: "" } };
  pptx.defineSlideMaster({
    title: "Plain",
    objects: [title, { text: { text: "On the master", options: { x: 1, y: 5 } } }],
  });
  const first = pptx.addSlide({ masterName: "Plain" });
  first.addText([{ text: "Hire", options: { bullet: { type: "number" } } }], { x: 1, y: 1, w: 4, h: 1 });
  first.addText("Parked", { x: 20, y: 1, w: 2, h: 1 });
  first.addText("Speck", { x: 1, y: 3, w: 2, h: 1, fontSize: 1 });
  first.addImage({ data: `image/png;base64,${png().toBase64()}`, altText: "Our office", x: 5, y: 2, w: 2, h: 2 });
  first.addText("Plans", { placeholder: "title" }).addNotes("Mention the budget");
  Object.assign(pptx.addSlide({ masterName: "Plain" }).addText("Backstage", { placeholder: "title" }), {
    hidden: true,
  });
  const last = pptx.addSlide().addTable([["Team", "Size"], ["Sales", "12"]], { x: 1, y: 0.5, w: 6 });
  last.addChart("line", [{ name: "Income", labels: ["May", "June"], values: [31, 42.5] }], { x: 1, y: 2, w: 6, h: 3 });
  return pptx.write({ outputType: "uint8array" });
}

Deno.test("a presentation is read", async (test) => {
  const bytes = await deck();
  const slide = (wanted, options) =>
    read("a.pptx", bytes, { wantsSection: ({ number }) => number === wanted, ...options });

  await test.step("a slide has its title first, then its shapes and notes, and none of what cannot be seen", async () => {
    const { markdown, hidden, sectionCount } = await slide(1);
    assert.equal(markdown, "# Plans\n\n1. Hire\n\n[Image: Our office]\n\nSpeaker notes: Mention the budget");
    assert.deepEqual([hidden, sectionCount], [["Parked", "Speck"], 3]);
  });

  await test.step("a picture has its bytes only when they are asked for", async () => {
    const bytesOf = ({ sections }) => sections[0].blocks.find(({ kind }) => kind === "figure").picture.bytes;
    assert.equal(bytesOf(await slide(1)), undefined);
    assert.equal(bytesOf(await slide(1, { pictures: true })).toBase64(), png().toBase64());
  });

  await test.step("a hidden slide is only named", async () => {
    const { sections: [{ name, isHidden, blocks }] } = await slide(2);
    assert.deepEqual([name, isHidden, blocks], ["Backstage", true, []]);
  });

  await test.step("tables and the numbers of charts are tables", async () => {
    assert.match(
      (await slide(3)).markdown,
      /\| Sales \| 12 \|\n\n\[Chart: line\][^]*\| Income \|\n.*\n\| May \| 31 \|\n\| June \| 42.5 \|$/,
    );
  });
});
