import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { Machine } from "../harness.ts";
import { decoded } from "../pictures/draw.ts";
import { encode, FORMATS } from "../pictures/formats.ts";
import { formPdf, makePdf, scanOf, table, text } from "../tools/pdf/fixtures.ts";
import { damaged, faultsIn } from "./damage.ts";

const MARKDOWN =
  "---\ntags: [a]\nstatus: accepted\n---\n# Plan\n\n- One [[two]] **bold**\n\n| A | B |\n| - | - |\n| 1 | 2 |\n";

const into = (path, output) => ({ path, output, overwrite: true });

Deno.test("each reader of documents gives a result or a clear error for a damaged one", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const page = text("Invoice 1042", 72, 90, { size: 20 }) +
    table([["Item", "Price"], ["Tea", "3.50"], ["Cake", "4.20"]], 72, 140);
  const pdfs = [
    makePdf([page], { save: "" }),
    makePdf([page, page]),
    formPdf({ name: "Ada" }),
    scanOf(makePdf([page]), { dpi: 72 }),
  ];
  const out = into("bad.pdf", "out.pdf");
  const pdfCalls = Object.entries({
    pdf_status: { path: "bad.pdf" },
    extract_pdf: { path: "bad.pdf" },
    view_page: { path: "bad.pdf" },
    export_pdf: into("bad.pdf", "out.docx"),
    compress_pdf: out,
    ocr_pdf: out,
    split_pdf: { ...out, pages: "1" },
    linearize_pdf: out,
    stamp_pdf: { ...out, text: "DRAFT" },
    read_document: { path: "bad.pdf" },
    protect_pdf: { ...out, password: "new" },
    fill_pdf: { ...out, fields: { name: "Bo" } },
    redact_pdf: { ...out, terms: ["Invoice"] },
    merge_pdf: { paths: ["bad.pdf", "bad.pdf"], output: "out.pdf", overwrite: true },
  });
  const faults = [];
  for (const pdf of pdfs) faults.push(...await faultsIn(machine, session, ["bad.pdf", pdf], pdfCalls));

  machine.write("good.pdf", pdfs[1]);
  const made = async (kind) =>
    readFileSync(
      (await session.data("export_pdf", { ...into("good.pdf", `good.${kind}`), pages: "1", dpi: 40 })).output,
    );
  for (const kind of ["docx", "xlsx", "pptx", "html", "csv", "md"]) {
    faults.push(
      ...await faultsIn(machine, session, [`bad.${kind}`, await made(kind)], [[
        "create_pdf",
        into(`bad.${kind}`, "out.pdf"),
      ]]),
    );
  }
  const picture = decoded(await made("png"));
  for (const kind of FORMATS) {
    const path = `bad.${kind}`;
    const calls = [["ocr", { path, engine: "embedded" }], ["compare_images", { first: path, second: "good.png" }], [
      "create_pdf",
      into(path, "out.pdf"),
    ]];
    faults.push(...await faultsIn(machine, session, [path, await encode(kind, picture)], calls));
  }
  assert.deepEqual(faults, []);
});

Deno.test("each reader of notes, code and settings gives a result or a clear error for a damaged file", async () => {
  await using machine = new Machine();
  const toml = `[system]\nlogs.app = "app.log"\n[env.app]\nfiles = [".env"]
    [tools.rows]\ndescription = "Rows"\nsql = { file = "rows.db", statement = "select * from rows" }`;
  {
    using database = new DatabaseSync(machine.path("rows.db"));
    database.exec("create table rows as select value, hex(zeroblob(2000)) from json_each('[1, 2, 3]')");
  }
  machine.write("notes/plan.md", MARKDOWN);
  const session = await machine.serve([
    "--config",
    machine.write("toolbox.toml", toml),
    "--notes",
    "notes",
    "--workflows",
    "notes",
  ]);
  const notes = [["recall", { query: "plan" }], ["get_entity", { name: "plan" }], ["list_decisions", {}], [
    "workflow_get",
    { name: "plan" },
  ]];
  const readers = [
    ["notes/plan.md", MARKDOWN, [...notes, ["word_count", { path: "notes/plan.md" }]]],
    ["main.ts", readFileSync(import.meta.filename!), [["code_search", { query: "damaged copies" }], ["code_outline", {
      path: "main.ts",
    }], ["code_references", { symbol: "faultsIn" }]]],
    [".env", `A="one\ntwo"\nexport PORT=80 # web\n`, [["env_check", {}], ["env_list", {}]]],
    ["app.log", "2025-03-14T09:30:00Z started\n".repeat(5), [["log_tail", { name: "app", since: "2025-01-01" }]]],
    ["rows.db", readFileSync(machine.path("rows.db")), [["rows", {}]]],
  ];
  const faults = [];
  for (const [name, content, calls] of readers) {
    faults.push(...await faultsIn(machine, session, [name, Buffer.from(content)], calls));
  }

  await session.data("task_add", { title: "Plan", note: "A note" });
  const exported = JSON.stringify(await machine.json(["context", "export"]));
  for (
    const [content, ...args] of [[exported, "context", "import"], [toml, "tools", "--config"], [
      `{"mcpServers": {"a": {}}}`,
      "install",
      "claude-code",
      "--dry-run",
      "--root",
    ]]
  ) {
    for (const copy of damaged(Buffer.from(content))) {
      const file = machine.write(".mcp.json", copy);
      const { code, stderr } = await machine.run([...args, args[0] === "install" ? "." : file]);
      if (code !== 0 && !/^ERROR: (?!Unexpected)/.test(stderr)) faults.push(`${args[0]}: ${stderr}`);
    }
  }
  assert.deepEqual(faults, []);
});
