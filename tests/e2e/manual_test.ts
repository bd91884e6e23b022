// The manual's examples, typed as they are written. Those of the services are run by story_test.ts.
import assert from "node:assert/strict";
import { globSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Machine, PROJECT, runProgram, TOOLBOX } from "../harness.ts";
import { page } from "../pictures/draw.ts";
import { savePicture } from "../pictures/formats.ts";
import { examplesIn, runExamples } from "../manual.ts";
import { needingOllama, startOllama } from "../servers/ollama.ts";
import { createScripted } from "../servers/scripted_models.ts";
import { formPdf, makePdf, scanOf, table, text } from "../tools/pdf/fixtures.ts";
import { installSystemctl } from "../tools/system/systemctl.ts";

for (const page of ["README.md", "docs/documents.md"]) {
  Deno.test(`the calls in ${page} print what it shows`, async () => {
    await using machine = new Machine();
    symlinkSync(dirname(TOOLBOX), machine.path("dist"));
    symlinkSync(TOOLBOX, join(machine.env.PATH, "toolbox"));
    for (const example of examplesIn(page, "console")) {
      const { typed, shown } = Object.groupBy(example.split("\n"), (line) => line.startsWith("$ ") ? "typed" : "shown");
      const script = typed!.map((line) => line.slice(2)).join("\n");
      const options = { cwd: machine.project, clearEnv: true, env: machine.env };
      const { stdout, stderr } = await runProgram("/bin/sh", ["-c", script], options);
      assert.equal(stdout + stderr, shown!.join("\n"));
    }
  });
}

Deno.test("every config in the manual is accepted", async () => {
  await using machine = new Machine();
  for (const page of globSync("docs/*.md", { cwd: PROJECT })) {
    for (const toml of examplesIn(page, "toml")) {
      const { code, stderr } = await machine.run(["tools", "--config", machine.write("example.toml", toml)]);
      assert.equal(code, 0, `${page}: ${stderr}`);
    }
  }
});

Deno.test("the manual's new tool runs", async () => {
  await using machine = new Machine();
  const source = examplesIn("docs/architecture.md", "ts")[0];
  const { firstLine } = await import(machine.write("first_line.ts", source));
  const data = await firstLine.run({ path: machine.write("a.txt", "one\r\ntwo") }, { read: Deno.readFile });
  assert.equal(firstLine.render(data), "one");
});

Deno.test("the examples for PDFs run", async () => {
  await using machine = new Machine();
  const sheet = text("Ada Lovelace, tenant, 555-0134: the notice period", 72, 90) +
    table([["Item", "Price"], ["Tea", "3.50"]], 72, 140);
  for (const name of ["cover", "letter", "deck"]) machine.write(`${name}.pdf`, makePdf([sheet]));
  for (const name of ["report", "statement", "lease", "exhibit"]) {
    machine.write(`${name}.pdf`, makePdf(Array(11).fill(sheet)));
  }
  machine.write("scan.pdf", scanOf(makePdf([sheet]), { dpi: 100 }));
  machine.write("form.pdf", formPdf());
  await savePicture(machine, "signature.png", page(["Ada Lovelace"]));
  machine.write("notes.md", "# Notes\n");
  machine.write("password.json", `{"password": "tulip", "allow": ["print"]}`);
  Deno.mkdirSync(machine.path("scans"));
  for (const output of ["budget.xlsx", "scans/1.png"]) await machine.json(["export-pdf", "cover.pdf", output]);
  for (const page of ["pdf", "pdf-editing", "pdf-converting"]) await runExamples(machine, `docs/${page}.md`);
});

Deno.test("the examples for vision run", needingOllama(), async () => {
  await using ollama = await startOllama();
  await createScripted(ollama, {
    clerk: { says: [`{"company": "harbour office", "date": "Friday", "total": "318.50"}`] },
  });
  await using machine = new Machine();
  Object.assign(machine.env, { OLLAMA_URL: ollama.url, GEMMA_MODEL: "clerk" });
  for (const name of "receipt.jpg crash.png chart.png before.png after.png photo.jpg".split(" ")) {
    await savePicture(machine, name, page());
  }
  await savePicture(machine, "scan.tif", page(), page(), page());
  await runExamples(machine, "docs/vision.md");
});

Deno.test("the examples for notes, code, the project and the host run", async () => {
  await using machine = new Machine();
  await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("ok"));
  const files = {
    "../home/notes/Boiler.md": "# Boiler\n\nIt is serviced in May. #work\n\n## Warranty\n\nTen years.",
    "../home/notes/Billing.md": "---\nowner: '[[Ana]]'\n---\n# Billing",
    "../home/notes/Ana.md": "# Ana",
    "../home/notes/adr/0012-queues.md": "# 12. Queues\n\n## Status\n\nAccepted\n\n## Decision\n\nUse BullMQ.",
    "../other-project/session.go": "package session",
    "client.go": "package app\n\nfunc (c *Client) Do() {}",
    "README.md": "# App",
    "notes/plan.md": "# Plan",
    "apps/api/.env": "PORT=1",
    "apps/api/.env.example": "PORT=",
    "nginx.log": `${new Date().toISOString()} connection refused\n`,
    "backups/1.sql": "select 1",
  };
  for (const [name, content] of Object.entries(files)) machine.write(name, content);
  installSystemctl(machine, { "nginx.service": { ActiveState: "active", SubState: "running" } });
  machine.config(`recall.notes = ["~/notes"]\n[system]\nlogs.nginx = "${machine.path("nginx.log")}"
    backups.db = "${join(machine.project, "backups")}"\nsites.blog = "http://127.0.0.1:${site.addr.port}"`);
  const pages = "recall code-search search-by-meaning context env system config setup team audit troubleshooting";
  for (const page of pages.split(" ")) await runExamples(machine, `docs/${page}.md`);
});
