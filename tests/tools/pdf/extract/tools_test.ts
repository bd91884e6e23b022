import assert from "node:assert/strict";
import { mkdirSync, truncateSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { loadMupdf } from "#engines/mupdf.ts";
import { needing, runProgram } from "../../../harness.ts";
import { encryptedPdf, fill, formPdf, makePdf, numberedPdf } from "../fixtures.ts";
import { sharedReader } from "./reader.ts";

const reader = sharedReader();
const TOOLS = ["pdf_status", "extract_pdf", "view_page"];

Deno.test("pdf_status gives the outline, metadata and fields", async () => {
  const pdf = numberedPdf(3, {
    edit(document) {
      document.setMetaData("info:Title", "Tide tables");
      document.setMetaData("info:CreationDate", "D:20250314093000+01'00'");
      document.outlineIterator().insert({ title: "March", uri: "#page=3", open: false });
    },
  });
  const status = await reader.session.data("pdf_status", { path: reader.save(pdf) });
  assert.deepEqual([status.page_count, status.encrypted, status.linearized, status.scanned_pages], [
    3,
    false,
    false,
    [],
  ]);
  assert.deepEqual(status.outline, [{ title: "March", level: 1, page: 3 }]);
  assert.deepEqual(status.metadata, { title: "Tide tables", created: "2025-03-14T09:30:00+01:00" });
  const { fields } = await reader.session.data("pdf_status", { path: reader.save(formPdf({ name: "Ama" })) });
  assert.deepEqual(fields, [
    { name: "name", type: "text", value: "Ama", page: 1, box: [150, 100, 350, 118], label: "Full name" },
    { name: "subscribe", type: "checkbox", value: false, page: 1, box: [150, 140, 168, 158], label: "Subscribe" },
    {
      name: "country",
      type: "choice",
      value: "",
      page: 1,
      box: [150, 180, 350, 198],
      label: "Country",
      options: ["France", "Ghana", "Peru"],
    },
  ]);
  assert.match((await reader.session.call("pdf_status")).text, /MuPDF[^]*10,?000 pages/);
});

Deno.test("pdf_status knows a file that qpdf has linearized", needing("qpdf"), async () => {
  const path = reader.machine.path("fast.pdf");
  await runProgram("qpdf", ["--linearize", reader.save(numberedPdf(2)), path]);
  assert.equal((await reader.session.data("pdf_status", { path })).linearized, true);
});

Deno.test("view_page shows the page, or the region that is asked for", async () => {
  const mupdf = await loadMupdf();
  const path = reader.save(makePdf(["", fill([0, 0, 200, 200], [1, 0, 0])]));
  const corners = async (args) => {
    const { images: [image] } = await reader.session.call("view_page", { path, page: 2, ...args });
    const pixels = new mupdf.Image(Uint8Array.fromBase64(image.data)).toPixmap().getPixels();
    return [pixels.slice(0, 3).join(), pixels.slice(-3).join()];
  };
  assert.deepEqual(await corners({}), ["255,0,0", "255,255,255"]);
  assert.deepEqual(await corners({ region: "50,50,150,150" }), ["255,0,0", "255,0,0"]);
  assert.deepEqual(await corners({ region: "bottom-right" }), ["255,255,255", "255,255,255"]);
  await reader.session.fails("view_page", { path, region: "900,900,950,950" }, "invalid_input", /off the page/);
  await reader.session.fails("view_page", { path, region: "the logo" }, "invalid_input", /"region"/);
});

Deno.test("each bad file gets an error that names it, and the next call works", async () => {
  const { machine, session } = reader;
  mkdirSync(machine.path("folder.pdf"));
  await runProgram("mkfifo", [machine.path("pipe.pdf")]);
  truncateSync(machine.write("huge.pdf", numberedPdf(1)), 300 * 1024 * 1024);
  machine.write("empty.pdf", "");
  machine.write("cut.pdf", numberedPdf(1).slice(0, 40));
  machine.write("locked.pdf", encryptedPdf("sesame"));
  machine.write("page.pdf", "<!DOCTYPE html><title>Sign in</title>");
  machine.write("picture.pdf", Uint8Array.fromHex("89504e470d0a1a0a"));
  const cases = [
    ["missing", "not_found", ""],
    ["folder", "invalid_input", "folder"],
    ["pipe", "invalid_input", ""],
    ["huge", "too_large", ""],
    ["empty", "invalid_input", "is empty"],
    ["cut", "invalid_input", "damaged"],
    ["locked", "invalid_input", `encrypted.*"password"`],
    ["page", "invalid_input", "HTML"],
    ["picture", "invalid_input", "PNG"],
  ];
  for (const tool of TOOLS) {
    for (const [name, code, cause] of cases) {
      await session.fails(tool, { path: `${name}.pdf` }, code, new RegExp(`^ERROR: .*${name}\\.pdf.*${cause}`));
    }
    await session.fails(tool, { path: "locked.pdf", password: "barley" }, "invalid_input", /password.*is wrong/);
    await session.data(tool, { path: "locked.pdf", password: "sesame" });
  }
  await session.fails("extract_pdf", { path: "locked.pdf" }, "invalid_input", /encrypted/);
});

Deno.test("each bad argument gets an error that names it", async () => {
  const path = reader.save(numberedPdf(2));
  const fails = (tool, args, message) => reader.session.fails(tool, { path, ...args }, "invalid_input", message);
  await fails("extract_pdf", { pages: "3" }, /2 pages/);
  await fails("extract_pdf", { pages: "first" }, /"pages"/);
  await fails("extract_pdf", { ocr: "maybe" }, /"ocr"/);
  await fails("extract_pdf", { query: "?!" }, /"query"/);
  await fails("extract_pdf", { offset: 5000 }, /"offset"/);
  await fails("view_page", { page: 3 }, /2 pages/);
  await fails("view_page", { page: [] }, /"page"/);
});

Deno.test("a path may have spaces and accents, or be a file URL", async () => {
  const path = reader.machine.write("my files/relevé.pdf", numberedPdf(1));
  for (const spelled of ["my files/relevé.pdf", pathToFileURL(path).href]) {
    assert.equal((await reader.session.data("extract_pdf", { path: spelled })).path, path);
  }
});

Deno.test("the review_document prompt names the file and the focus", async () => {
  const { messages } = await reader.session.client.getPrompt({
    name: "review_document",
    arguments: { path: "lease.pdf", focus: "notice periods" },
  });
  assert.match(messages[0].content.text, /"lease\.pdf".*notice periods.*extract_pdf/);
});

Deno.test("the three tools keep to their share of the tool list", async () => {
  const { tools } = await reader.session.client.listTools();
  const listed = tools.filter(({ name }) => TOOLS.includes(name)).map(({ outputSchema: _, ...tool }) => tool);
  assert.equal(listed.length, 3);
  assert.ok(JSON.stringify(listed).length <= 2400, `${JSON.stringify(listed).length}`);
});

Deno.test("a damaged page is told from a blank one, and the other pages are still read", async () => {
  const pdf = numberedPdf(5, {
    edit(document) {
      const noise = "these bytes were never deflated by any program at all";
      document.findPage(1).put("Contents", document.addRawStream(noise, { Filter: "FlateDecode" }));
      document.findPage(2).put("Contents", document.addStream("", {}));
      document.getTrailer().get("Root", "Pages", "Kids").put(3, document.newIndirect(999));
    },
  });
  const pages = await reader.pages(pdf);
  assert.deepEqual(pages.map(({ warning = "" }) => /damaged/.test(warning)), [false, true, false, true, false]);
  assert.equal(pages[4].markdown, "This is page 5 of the sample.");
});
