import assert from "node:assert/strict";
import { Machine } from "../../../harness.ts";
import { formPdf, makePdf, numberedPdf } from "../fixtures.ts";
import { check, darkShare, JUDGED, render, structureOf, textOf, wordsOf } from "./judges.ts";

/** A form that has no appearances. Its fields are 40 points apart, from the top. */
function bareForm(extra = (_document) => ({})) {
  return makePdf([""], {
    edit(document) {
      const string = (value) => document.newString(value);
      const group = document.addObject({
        FT: "Btn",
        Ff: 1 << 15,
        T: string("size"),
        Opt: ["Small", "Large"].map(string),
      });
      const widgets = [
        { FT: "Tx", T: string("code"), Ff: 1 << 24, MaxLen: 4 },
        { FT: "Tx", T: string("notes"), TU: string("Your remarks"), Ff: 1 << 12 },
        { FT: "Tx", T: string("serial"), Ff: 1, V: string("S-1") },
        {
          FT: "Ch",
          T: string("days"),
          Ff: 1 << 21,
          Opt: [["mo", "Monday"], ["tu", "Tuesday"]].map((o) => o.map(string)),
        },
        { Parent: group, AP: { N: { 0: {} } } },
        { Parent: group, AP: { N: { 1: {} } } },
      ].map((field, n) =>
        document.addObject({ Subtype: "Widget", F: 4, Rect: [100, 812 - 40 * n, 300, 842 - 40 * n], ...field })
      );
      group.put("Kids", widgets.slice(4));
      document.findPage(0).put("Annots", widgets);
      const form = { Fields: [...widgets.slice(0, 4), group], NeedAppearances: true, ...extra(document) };
      document.getTrailer().get("Root").put("AcroForm", form);
    },
  });
}

async function valuesOf(path: string) {
  return Object.fromEntries((await structureOf(path)).acroform.fields.map(({ fullname, value }) => [fullname, value]));
}

Deno.test("fill_pdf", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = machine.write("form.pdf", formPdf());
  const bare = machine.write("bare.pdf", bareForm());

  await test.step("values are stored, and poppler shows them, in any script", async () => {
    const name = "Łukasz (Şen) \\ Ωμέγα 北京";
    const fields = { name, subscribe: true, country: "ghana" };
    const { output, filled } = await session.data("fill_pdf", { path, fields });
    await check(output);
    assert.deepEqual(filled, ["name", "subscribe", "country"]);
    assert.deepEqual(await valuesOf(output), { name: `u:${name}`, subscribe: "/Yes", country: "u:Ghana" });
    assert.equal(await textOf(output, "-layout"), `Full name: ${name} Subscribe: Country: Ghana`);
    assert.ok(darkShare(await render(output), [155, 145, 163, 153]) > 0.9);
  });

  await test.step("combs, lists, radio buttons and long text are drawn where the form has no look", async () => {
    const notes = "many words ".repeat(20).trim();
    const fields = { code: 1234, "your remarks": notes, days: ["Monday", "tu"], size: "Large" };
    const { output, warnings } = await session.data("fill_pdf", { path: bare, fields });
    assert.deepEqual(warnings, []);
    assert.equal(await textOf(output, "-layout"), `1 2 3 4 ${notes} S-1 Monday Tuesday`);
    const { days, size } = await valuesOf(output);
    assert.deepEqual([days, size], [["u:mo", "u:tu"], "/1"]);
    const digits = (await wordsOf(output)).filter(({ text }) => /^\d$/.test(text));
    assert.deepEqual(digits.map(({ box }) => Math.round((box[0] + box[2]) / 2)), [125, 175, 225, 275]);
    const page = await render(output);
    assert.deepEqual([175, 215].map((y) => darkShare(page, [197, y - 3, 203, y + 3])), [0, 1]);
  });

  await test.step("flatten leaves the values and no fields", async () => {
    const flags = ["--fields", "name=007", "--fields", "subscribe=yes", "--flatten"];
    const { output } = await machine.json(["fill-pdf", path, ...flags]);
    assert.deepEqual(await valuesOf(output), {});
    assert.match(await textOf(output), /007/);
    assert.ok(darkShare(await render(output), [155, 145, 163, 153]) > 0.9);
  });

  await test.step("text that cannot be seen whole is reported", async () => {
    const { warnings } = await session.data("fill_pdf", { path, fields: { name: "word ".repeat(500) } });
    assert.match(warnings.join(), /too long to be seen whole, in "name"/);
  });

  await test.step("a wrong name or value is refused with the right ones", async () => {
    const xfa = bareForm((document) => ({ XFA: document.addStream("<xdp/>", {}), Fields: [] }));
    const cases = [
      [path, { nme: "x" }, /no field "nme".*Did you mean "name".*"name", "subscribe", "country"/],
      [path, { country: "Chile" }, /Choose from "France", "Ghana", "Peru"/],
      [path, { subscribe: "maybe" }, /"true", "false"/],
      [path, { name: ["a", "b"] }, /takes one value/],
      [bare, { size: true }, /"Small", "Large"/],
      [bare, { code: "12345" }, /takes 4 characters/],
      [bare, { serial: "x" }, /read-only/],
      [machine.write("plain.pdf", numberedPdf(1)), { a: "b" }, /no form fields/],
      [machine.write("xfa.pdf", xfa), { code: "1" }, /XFA form/],
    ];
    for (const [path, fields, message] of cases) {
      await session.fails("fill_pdf", { path, fields }, "invalid_input", message);
    }
  });
});
