// A tagged PDF for tests, and other programs' view of a file's tags.
import assert from "node:assert/strict";
import { runProgram } from "../../../harness.ts";
import { makePdf, text } from "../fixtures.ts";
import { structureOf } from "./judges.ts";

const marked = (...words: string[]) =>
  words.map((word, mcid) => `/Span <</MCID ${mcid}>> BDC ${text(word, 72, 100 + 30 * mcid)} EMC\n`).join("");

const xmp = (title: string) =>
  `<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
  <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:ua="http://www.aiim.org/pdfua/ns/id/">
  <rdf:Description rdf:about="" ua:part="1" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <dc:title>${title} &amp; Söhne</dc:title>
  <xap:Thumbnails xmlns:xap="http://ns.adobe.com/xap/1.0/">Preview of Alpha</xap:Thumbnails>
  </rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>`;

/**
 * Three pages. A paragraph runs from the first to the second, and a table row from the second to the third. Every text
 * that tells of the first page has the word "Alpha". `heading` is what the custom type Title means.
 */
export function taggedPdf({ title = "Report", language = "en", heading = "H1" } = {}) {
  const pages = [
    marked("Alpha title", "Alpha start"),
    marked("Beta end", "Head", "Left") + "/Logo Do",
    marked("Right"),
  ];
  return makePdf(pages, {
    edit(document) {
      const string = (value) => document.newString(value);
      const [first, second, third] = [0, 1, 2].map((index) => document.findPage(index));
      const tag = (S, entries, ...K) => {
        const element = document.addObject({ S, ...entries, K });
        for (const kid of K) if (kid.get?.("S").isName()) kid.put("P", element);
        return element;
      };
      const Resources = { Font: first.get("Resources", "Font") };
      const form = { Subtype: "Form", BBox: [0, 0, 595, 842], Matrix: [1, 0, 0, 1, 200, 0], Resources };
      const logo = document.addStream(marked("Logo"), { ...form, StructParents: 3 });
      first.get("Resources").put("XObject", { Logo: logo });
      const link = document.addObject({ Subtype: "Link", Rect: [0, 0, 9, 9], StructParent: 4 });
      const field = document.addObject({
        Subtype: "Widget",
        FT: "Tx",
        T: "(name)",
        TU: "(Your name)",
        StructParent: 5,
      });
      field.put("Rect", [72, 500, 272, 520]);
      third.put("Annots", [link, field]);

      const top = tag("Title", { Pg: first, ID: string("Alpha-id"), C: "AlphaStyle" }, 0);
      link.put("A", { S: "GoTo", D: [first, "Fit"], SD: [top, "Fit"] });
      const runOn = { Type: "MCR", Pg: second, MCID: 0 };
      const paragraph = tag("P", { Pg: first, E: string("Alpha and Beta"), Ref: [top] }, 1, runOn);
      const head = tag("TH", { Pg: second, ID: string("head"), C: "Cell" }, 1);
      const left = tag("TD", { Pg: second, A: { O: "Table", Headers: ["head", "Alpha-id"].map(string) } }, 2);
      const right = tag("TD", { Pg: third }, 0);
      const figure = tag("Figure", { Pg: second, Alt: string("A logo") }, { Type: "MCR", MCID: 0, Stm: logo });
      const [linkTag, fieldTag] = [["Link", link], ["Form", field]].map(([S, Obj]) =>
        tag(S, {}, { Type: "OBJR", Obj })
      );
      const rows = [tag("TR", {}, tag("TD", {}), head), tag("TR", {}, left, right)];
      const table = tag("Table", { A: { O: "Table", Summary: string("Left and Right") } }, ...rows);
      const body = tag("Document", { T: string("From Alpha on") }, top, paragraph, figure, table, linkTag, fieldTag);

      const parents = [[top, paragraph], [paragraph, head, left], [right], [figure], linkTag, fieldTag];
      [first, second, third].forEach((page, key) => page.put("StructParents", key));
      const root = document.addObject({
        Type: "StructTreeRoot",
        K: body,
        ParentTree: { Nums: parents.flatMap((tags, key) => [key, tags]) },
        RoleMap: { Title: "Heading", Heading: heading },
        ClassMap: { AlphaStyle: { O: "Layout", TextAlign: "Center" }, Cell: { O: "Table", Scope: "Column" } },
        IDTree: { Names: [string("Alpha-id"), top, string("head"), head] },
      });
      body.put("P", root);
      const packet = new TextEncoder().encode(xmp(title));
      const catalog = {
        StructTreeRoot: root,
        MarkInfo: { Marked: true },
        Lang: string(language),
        AcroForm: { Fields: [field], DA: string("/Helv 11 Tf 0 g") },
        Metadata: document.addStream(packet, { Type: "Metadata", Subtype: "XML" }),
      };
      for (const [key, value] of Object.entries(catalog)) document.getTrailer().get("Root").put(key, value);
    },
  });
}

/** The tags as poppler reads them, in order: each one's standard type, and its text in quotes. */
export async function tagsOf(path: string) {
  const { stdout, stderr } = await runProgram("pdfinfo", ["-struct-text", path]);
  // Poppler does not expect PrintField attributes on a Form tag, where ISO 32000-1, 14.8.5.6 puts them.
  assert.equal(stderr.replace(/.*Wrong Attribute '(Role|checked|Desc)' in element Form\n/g, ""), "");
  return [...stdout.matchAll(/^ *([A-Z]\w*|".*")/gm)].map(([, word]) => word).filter((word) => word !== "Object").join(
    " ",
  );
}

/** The XMP packet as poppler reads it. */
export async function xmpOf(path: string) {
  return (await runProgram("pdfinfo", ["-meta", path])).stdout;
}

/** Asserts, from qpdf's view, that each tag and its content lead to each other. Returns the tags and their root. */
export async function checkedTree(path: string) {
  const { object, pages, qpdf: [, objects] } = await structureOf(path);
  const dictionary = (reference) => object(reference) ?? objects[`obj:${reference}`].stream.dict;
  const catalog = object(objects.trailer.value["/Root"]);
  const root = object(catalog["/StructTreeRoot"]);
  const pairs = object(root["/ParentTree"])["/Nums"];
  const parentOf = (key) => pairs[pairs.findIndex((item, at) => at % 2 === 0 && item === key) + 1];
  const tags = [];
  const visit = (reference) => {
    const tag = object(reference);
    for (const kid of [tag["/K"] ?? []].flat()) {
      const entries = typeof kid === "number" ? { "/MCID": kid } : object(kid);
      const page = entries["/Pg"] ?? tag["/Pg"];
      if (entries["/S"]) {
        assert.equal(entries["/P"], reference);
        tags.push(entries);
        visit(kid);
      } else if (entries["/Obj"]) {
        assert.equal(parentOf(dictionary(entries["/Obj"])["/StructParent"]), reference);
        assert.ok(pages.some((shown) => object(object(shown.object)["/Annots"])?.includes(entries["/Obj"])));
      } else {
        assert.ok(pages.some((shown) => shown.object === page));
        const key = dictionary(entries["/Stm"] ?? page)["/StructParents"];
        assert.equal(object(parentOf(key))[entries["/MCID"]], reference);
      }
    }
  };
  visit(catalog["/StructTreeRoot"]);
  assert.equal(object(catalog["/MarkInfo"])["/Marked"], true);
  return { tags, root, catalog, object };
}
