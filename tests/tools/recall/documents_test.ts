import assert from "node:assert/strict";
import { globSync, mkdirSync, readFileSync, renameSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { sheetData, wordFile, workbookFile } from "../../engines/document/read/office_files.ts";
import { Machine, until } from "../../harness.ts";
import { page } from "../../pictures/draw.ts";
import { png } from "../../pictures/formats.ts";
import { encryptedPdf, lines, makePdf, numberedPdf, scanOf } from "../pdf/fixtures.ts";
import { notebook } from "./notebook.ts";

const pdf = (...pages: string[][]) => makePdf(pages.map((page) => lines(page, 72, 200)));
const paragraph = (text, properties = "") => `<w:p>${properties}<w:r><w:t>${text}</w:t></w:r></w:p>`;
const heading = (text) => paragraph(text, `<w:pPr><w:outlineLvl w:val="0"/></w:pPr>`);
const allRead = (session) => until(async () => (await session.data("recall_stats")).unread === 0, "the reading", 240);

const LEASE = pdf(
  ["Tenancy agreement for the flat in Mill Lane.", "Owner: Greta Holm"],
  ["The rent is due on the first day of each month."],
  ["Either party may end the tenancy with three months of notice."],
  ["A notice must be given in writing."],
);
const report = (company: string, year: number) =>
  pdf(
    [`${company} annual report for ${year}`],
    ["Our people and our values matter to us."],
    [`Revenue was ${year - 1900} million, against less in ${year - 1}.`],
  );
const card = (id, text, x) => ({ id, type: "text", text, x, y: 10, width: 50, height: 50 });

Deno.test("documents in a notes folder", async (t) => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  await using book = await notebook({
    "Lease.md": "# Lease\n\nAsk the landlord about the garden.\n",
    "paper/lease.pdf": LEASE,
    "paper/BLUEHERON_2021.pdf": report("Blue Heron", 2021),
    "paper/BLUEHERON_2022.pdf": report("Blue Heron", 2022),
    "paper/0001.pdf": report("Northwind", 2022),
    "paper/0002.pdf": report("Northwind", 2019),
    "adr/handbook.docx": wordFile(
      heading("Holidays") + paragraph("Staff get thirty days.") + heading("Decision") +
        paragraph(`Status: accepted. The deploy key is ${token} for now.`),
    ),
    "budget.xlsx": workbookFile({ Fixed: sheetData([["Rent", 900]]), Travel: sheetData([["Ferry", 45]]) }),
    "Rack.canvas": JSON.stringify({
      nodes: [
        { id: "g", type: "group", label: "Power", x: 0, y: 0, width: 100, height: 100 },
        card("a", "The UPS sits at the bottom", 10),
        card("b", "Switch", 500),
        null,
      ],
      edges: [{ fromNode: "a", toNode: "b", label: "feeds" }],
    }),
    "locked.pdf": encryptedPdf("sesame"),
    "broken.docx": "PK\x03\x04 and nothing more",
    "broken.canvas": "{",
    "cloud.pdf": "",
    "huge.pdf": "",
    "~$handbook.docx": "an owner file",
    ".aws/credentials.csv": "id,note\n1,walrus\n",
    "key.csv": `-----BEGIN OPENSSH PRIVATE KEY-----\nwalrus\n`,
  });
  const { session, folder, short } = book;
  // A file with a size and no blocks is what a cloud drive leaves.
  truncateSync(join(folder, "cloud.pdf"), 100_000);
  truncateSync(join(folder, "huge.pdf"), 300 * 1024 * 1024);
  const places = async (query, more = {}) =>
    (await session.data("recall", { query, ...more })).results
      .map(({ path, page, place }) => [short(path), page ?? place].filter(Boolean).join(" "));

  await t.step("the first answer has the notes, and says how much is unread", async () => {
    const { results, notice } = await session.data("recall", { query: "landlord" });
    assert.deepEqual(book.names(results), ["Lease.md"]);
    assert.match(notice, /Still unread.*: \d+ documents\. Reading goes on/);
    await allRead(session);
    assert.equal((await session.data("recall", { query: "landlord" })).notice, undefined);
  });

  await t.step("a hit names its page, sheet or heading, and one document may give several", async () => {
    const found = await places("What does my tenancy say about notice?");
    assert.equal(found[0], "paper/lease.pdf 3");
    assert.ok(found.includes("paper/lease.pdf 4"));
    assert.deepEqual(await places("ferry"), [`budget.xlsx sheet 2 "Travel"`]);
    assert.deepEqual(await places("thirty"), [`adr/handbook.docx under "Holidays"`]);
    assert.deepEqual(await places("UPS feeds"), [`Rack.canvas under "Power"`]);
    const { text, data } = await session.call("recall", { query: `"three months"` });
    assert.match(text, /^\/.*lease\.pdf page 3\n {2}Either party/);
    const [{ path, page }] = data.results;
    assert.match((await session.data("read_document", { path, pages: String(page) })).markdown, /three months/);
  });

  await t.step("a company and a year find the file, by its name or its cover, and the topic its page", async () => {
    assert.equal((await places("What was Blue Heron's revenue in FY2021?"))[0], "paper/BLUEHERON_2021.pdf 3");
    assert.equal((await places("blue heron revenue from 2021 to FY22"))[0], "paper/BLUEHERON_2022.pdf 3");
    assert.equal((await places("What was the turnover of Northwind in 2022?"))[0], "paper/0001.pdf 3");
    // In lower case, a name that only a cover has is a topic too, so the cover may come first.
    assert.equal((await book.found("northwind revenue 2019"))[0], "paper/0002.pdf");
  });

  await t.step("filters and exclusions hold for pages", async () => {
    assert.deepEqual(await places("rent", { folder: "paper" }), ["paper/lease.pdf 2"]);
    assert.deepEqual(await places("notice -writing"), ["paper/lease.pdf 3"]);
  });

  await t.step("what cannot be read is listed with the reason", async () => {
    const { notes, documents, skipped } = await session.data("recall_stats");
    assert.deepEqual([notes, documents], [1, 8]);
    const reasons = {
      "broken.canvas": /damaged/,
      "broken.docx": /damaged|zip/,
      "cloud.pdf": /placeholder/,
      "huge.pdf": /larger than/,
      "key.csv": /private key/,
      "locked.pdf": /encrypted|password/,
    };
    assert.deepEqual(book.names(skipped), Object.keys(reasons));
    for (const { path, reason } of skipped) assert.match(reason, reasons[short(path)]);
  });

  await t.step("secrets reach neither a result nor the index", async () => {
    assert.deepEqual(await places("walrus"), []);
    assert.match((await session.call("recall", { query: "deploy key" })).text, /deploy key is \S*\*\*\*/);
    const files = globSync(join(book.home, ".cache/toolbox/**/{index,contents}-*.db*"));
    assert.ok(files.length > 0);
    for (const file of files) {
      assert.ok(!readFileSync(file, "latin1").toLowerCase().includes(token.slice(4).toLowerCase()));
    }
  });

  await t.step("a note wins a name, and a document is no evidence", async () => {
    assert.equal((await places("lease"))[0], "Lease.md");
    assert.equal(short((await session.data("read_note", { name: "lease" })).path), "Lease.md");
    const { text } = await session.data("read_note", { name: "lease.pdf", section: "page 2" });
    assert.equal(text, "<!-- page 2 -->\nThe rent is due on the first day of each month.");
    assert.match((await session.data("read_note", { name: "Rack" })).text, /UPS sits at the bottom → feeds → Switch/);
    assert.deepEqual((await session.data("list_decisions")).decisions, []);
    assert.doesNotMatch((await session.call("who_works_on", { topic: "tenancy" })).text, /Greta/);
    await session.fails("get_entity", { name: "Greta Holm" }, "not_found");
  });

  await t.step("a moved file is not read again, nor is one that failed", async () => {
    mkdirSync(join(folder, "old"));
    renameSync(join(folder, "paper/lease.pdf"), join(folder, "old/flat.pdf"));
    const { results, notice } = await session.data("recall", { query: `"three months"` });
    assert.deepEqual([book.names(results), notice], [["old/flat.pdf"], undefined]);
  });

  await t.step("a changed file loses its old text at once, and a removed one all of it", async () => {
    book.put("old/flat.pdf", pdf(["The deposit is two thousand."]));
    book.put("locked.pdf", pdf(["Now the deposit is open."]));
    rmSync(join(folder, "budget.xlsx"));
    assert.deepEqual(await places("notice ferry"), []);
    await allRead(session);
    assert.deepEqual((await places("deposit")).sort(), ["locked.pdf 1", "old/flat.pdf 1"]);
  });
});

Deno.test("in a shell, recall-stats reads scans and the pictures that notes show", async () => {
  await using machine = new Machine();
  const run = (...args) => machine.json(["--notes", machine.project, ...args]);
  const found = async (query) => (await run("recall", query)).results.map(({ path }) => path.split("/").at(-1));
  machine.write("Bills.md", "See ![[my bill.png|300]]");
  machine.write("files/my bill.png", png(page()));
  machine.write("files/holiday.png", png(page(["Postcard from the lighthouse"])));
  machine.write("letter.pdf", scanOf(pdf(["The chimney sweep comes on Tuesday morning."])));

  assert.match((await run("recall", "chimney")).notice, /2 documents.*"toolbox recall-stats" reads the rest/);
  const { documents, unread, skipped } = await run("recall-stats");
  assert.deepEqual([documents, unread, skipped], [2, 0, []]);
  assert.deepEqual((await found("chimney harbour lighthouse")).sort(), ["letter.pdf", "my bill.png"]);
  machine.write("Bills.md", "Paid.");
  assert.deepEqual(await found("harbour"), []);

  machine.config("[recall]\ndocuments = false");
  const { results, notice } = await run("recall", "chimney");
  assert.deepEqual([results, notice], [[], undefined]);
});

Deno.test("reading survives a kill, and two servers share it", async () => {
  await using machine = new Machine();
  for (let count = 20; count < 26; count++) machine.write(`${count}.pdf`, numberedPdf(count));
  const serve = () => machine.serve(["--notes", machine.project]);
  const killed = await serve();
  await until(async () => (await killed.data("recall_stats")).documents > 0, "the first document", 240);
  process.kill(killed.transport.pid, "SIGKILL");

  const sessions = await Promise.all([serve(), serve()]);
  await Promise.all(sessions.map(allRead));
  const { results } = await sessions[0].data("recall", { query: `"page 20 of"` });
  assert.deepEqual(results.map(({ page }) => page), Array(6).fill(20));
});
