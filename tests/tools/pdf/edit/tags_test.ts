import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { isBranch, selectBranches } from "../../../../tools/pdf/edit/assemble/tags/selection.ts";
import { Machine } from "../../../harness.ts";
import { makePdf, numberedPdf, text } from "../fixtures.ts";
import { check, JUDGED, unpacked } from "./judges.ts";
import { checkedTree, taggedPdf, tagsOf, xmpOf } from "./tagged.ts";

const BODY = `"Alpha title" P "Alpha start" "Beta end" Figure "Logo" ` +
  `Table TR TD TH "Head" TR TD "Left" TD "Right" Link Form`;
const valuesOf = (tags, key: string) => tags.flatMap((tag) => tag[key] ?? []);

/** One page whose catalog has the entries that `entries` makes. */
function withCatalog(entries) {
  return makePdf([`/P <</MCID 0>> BDC ${text("Words", 72, 72)} EMC`], {
    edit(document) {
      for (const [key, value] of Object.entries(entries(document))) document.getTrailer().get("Root").put(key, value);
    },
  });
}

Deno.test("accessibility tags and XMP", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = machine.write("report.pdf", taggedPdf());
  const edited = async (tool: string, args) => {
    const data = await session.data(tool, { output: "out.pdf", overwrite: true, ...args });
    await check(data.output);
    return data;
  };

  await test.step("every edit that keeps all pages keeps them whole", async () => {
    const edits = {
      split_pdf: { path, rotate: 90 },
      merge_pdf: { paths: [path] },
      compress_pdf: { path, level: "smallest" },
      linearize_pdf: { path },
      fill_pdf: { path, fields: { name: "Ada" } },
      ocr_pdf: { path, force: true, pages: "3" },
      protect_pdf: {
        path: (await session.data("protect_pdf", { path, password: "pw" })).output,
        password: "pw",
        remove: true,
      },
    };
    for (const [tool, args] of Object.entries(edits)) {
      const { output } = await edited(tool, args);
      assert.equal(await tagsOf(output), `Document H1 ${BODY}`, tool);
      const { tags, catalog } = await checkedTree(output);
      assert.deepEqual(["/T", "/E", "/Alt"].flatMap((key) => valuesOf(tags, key)), [
        "u:From Alpha on",
        "u:Alpha and Beta",
        "u:A logo",
      ]);
      assert.equal(catalog["/Lang"], "u:en", tool);
      assert.match(await xmpOf(output), /ua:part="1"[^]*<dc:title>Report &amp; Söhne</, tool);
    }
  });

  await test.step("a flattened field's value and label stay in its tag", async () => {
    const { output } = await edited("fill_pdf", { path, fields: { name: "Ada" }, flatten: true });
    assert.equal(await tagsOf(output), `Document H1 ${BODY} "Ada"`);
    const { tags } = await checkedTree(output);
    assert.deepEqual(tags.at(-1)["/A"], [{ "/O": "/PrintField", "/Role": "/tv", "/Desc": "u:Your name" }]);
  });

  await test.step("a part has the tags of its pages, and no word about the others", async () => {
    const { output } = await edited("split_pdf", { path, pages: "2-3" });
    assert.equal(
      await tagsOf(output),
      `Document P "Beta end" Figure "Logo" Table TR TD TH "Head" TR TD "Left" TD "Right" Link Form`,
    );
    const { tags, root } = await checkedTree(output);
    assert.deepEqual(valuesOf(tags, "/Alt"), ["u:A logo"]);
    assert.deepEqual(valuesOf(valuesOf(tags, "/A"), "/Summary"), ["u:Left and Right"]);
    assert.deepEqual(valuesOf(valuesOf(tags, "/A"), "/Headers"), ["u:head"]);
    assert.deepEqual(Object.keys(root["/ClassMap"]), ["/Cell"]);
    assert.match(await xmpOf(output), /Report/);
    assert.doesNotMatch(await unpacked(output), /Alpha|416c706861/);
  });

  await test.step("a table row that is cut keeps its columns", async () => {
    const { output } = await edited("split_pdf", { path, pages: "3" });
    assert.equal(await tagsOf(output), `Document Table TR TD TD "Right" Link Form`);
    await checkedTree(output);
    assert.doesNotMatch(await unpacked(output), /Left|logo|head/);
  });

  await test.step("pages in a new order are read in that order", async () => {
    const { output } = await edited("split_pdf", { path, pages: "3,1,2" });
    const moved = `Table TR TD TD "Right" Link Form`;
    const rest = `H1 "Alpha title" P "Alpha start" "Beta end" Figure "Logo" Table TR TD TH "Head" TR TD "Left" TD`;
    assert.equal(await tagsOf(output), `Document ${moved} ${rest}`);
    await checkedTree(output);
  });

  await test.step("merged files keep their own roles, classes, identifiers and languages", async () => {
    const other = machine.write("other.pdf", taggedPdf({ title: "Other", language: "de", heading: "H2" }));
    const { output, warnings } = await edited("merge_pdf", { paths: [path, other, path] });
    assert.equal(await tagsOf(output), `Document Part H1 ${BODY} Part H2 ${BODY} Part H1 ${BODY}`);
    const { tags, root, object } = await checkedTree(output);
    assert.deepEqual(tags.filter((tag) => tag["/S"] === "/Part").map((tag) => tag["/Lang"]), [
      undefined,
      "u:de",
      undefined,
    ]);
    const headers = valuesOf(valuesOf(tags, "/A"), "/Headers").filter((id) => id.includes("head"));
    assert.deepEqual(headers, ["u:head", "u:head_2", "u:head_3"]);
    const ids = object(root["/IDTree"])["/Names"];
    for (const id of headers) assert.equal(object(ids[ids.indexOf(id) + 1])["/ID"], id);
    assert.deepEqual(valuesOf(tags, "/C").sort(), Object.keys(root["/ClassMap"]).sort());
    assert.match(await xmpOf(output), /ua:part="1"[^]*Report/);
    assert.deepEqual(warnings, []);
  });

  await test.step("a merge with a plain file names it, and no longer claims PDF/UA", async () => {
    const plain = machine.write("plain.pdf", numberedPdf(1));
    const { output, warnings } = await edited("merge_pdf", { paths: [path, plain] });
    assert.equal(await tagsOf(output), `Document H1 ${BODY}`);
    assert.match(warnings.join(), /no accessibility tags: .*plain\.pdf.*not marked as PDF\/UA/);
    assert.doesNotMatch(await xmpOf(output), /ua:part/);
    const untagged = await edited("merge_pdf", { paths: [plain, plain] });
    assert.deepEqual(untagged.warnings, []);
    assert.doesNotMatch(await unpacked(untagged.output), /StructTreeRoot|MarkInfo|Metadata/);
  });

  await test.step("a file that claims PDF/A-1 gets no object streams, and keeps its associated file", async () => {
    const archived = withCatalog((document) => {
      const file = document.addEmbeddedFile("invoice.xml", "text/xml", "<Invoice/>", new Date(), new Date());
      const xml =
        `<rdf:RDF><rdf:Description xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/" pdfaid:part="1"/></rdf:RDF>`;
      return { AF: [file], Metadata: document.addStream(xml, { Type: "Metadata", Subtype: "XML" }) };
    });
    const { output } = await edited("split_pdf", { path: machine.write("archived.pdf", archived), rotate: 90 });
    const file = readFileSync(output, "latin1");
    assert.doesNotMatch(file, /ObjStm/);
    for (const kept of [/pdfaid:part="1"/, /\/AF ?\[/]) assert.match(file, kept);
  });

  await test.step("a tree with a loop, junk or great depth keeps what is sound", async () => {
    const damaged = withCatalog((document) => {
      const Pg = document.findPage(0);
      const paragraph = document.addObject({ S: "P", Pg, K: [0, 2 ** 30, null, "Junk", { Type: "OBJR" }] });
      let top = paragraph;
      for (let depth = 0; depth < 2_000; depth++) top = document.addObject({ S: "Loop", K: top });
      paragraph.get("K").push(top);
      return { StructTreeRoot: { K: top, RoleMap: { Loop: "Loop" } }, Metadata: document.addStream("<no", {}) };
    });
    const { output } = await edited("merge_pdf", { paths: [machine.write("damaged.pdf", damaged)] });
    assert.equal((await unpacked(output)).match(/\/Type \/StructElem/g).length, 2_001);
  });
});

Deno.test("any choice of pages takes just their content, and a tag is complete only with all of its own", async () => {
  // A tree is a page's number, or a list of trees.
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 3 }, fc.nat(4), fc.array(tie("node"), { minLength: 1, maxLength: 4 })),
  }));
  const property = fc.property(node, fc.shuffledSubarray([0, 1, 2, 3, 4]), (tree, pages) => {
    const leaves = [];
    const build = (kids, parent?) => {
      const tag = { parent, leafCount: kids.flat(Infinity).length };
      for (const kid of kids) {
        Array.isArray(kid) ? build(kid, tag) : leaves.push({ tag, page: kid, order: leaves.length });
      }
    };
    build([tree]);
    const branches = selectBranches(Map.groupBy(leaves, ({ page }) => page), pages, false);
    const under = (kid) => isBranch(kid) ? kid.kids.flatMap(under) : [kid];
    const taken = branches.filter(({ parent }) => !parent).flatMap(under).map(({ order }) => order);
    const wanted = leaves.filter(({ page }) => pages.includes(page)).map(({ order }) => order);
    assert.deepEqual(taken.sort((a, b) => a - b), wanted);
    for (const branch of branches) assert.equal(branch.isComplete, under(branch).length === branch.tag.leafCount);
  });
  await fc.assert(property, { seed: 9, numRuns: 300 });
});
