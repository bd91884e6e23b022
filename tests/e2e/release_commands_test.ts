// Every command that the manual of a release showed still runs. release_168f164/commands has them, a file for each page.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as vision from "../examples/vision.ts";
import { Machine, until } from "../harness.ts";
import { runCommands } from "../manual.ts";
import { NEEDS_STACK, startStack } from "../servers/stack.ts";
import { formPdf, makePdf, scanOf, table, text } from "../tools/pdf/fixtures.ts";
import { installSystemctl } from "../tools/system/systemctl.ts";

const COMMANDS = join(import.meta.dirname!, "release_168f164/commands");
const PAGES = {
  pdf: ["pdf", "pdf-editing", "pdf-converting"],
  vision: ["vision"],
  services: ["services", "postgres"],
  local: "recall code-search search-by-meaning context env system config setup team audit troubleshooting".split(" "),
};

async function runPages(machine: Machine, pages: string[]) {
  for (const page of pages) await runCommands(machine, page, readFileSync(join(COMMANDS, `${page}.sh`), "utf8"));
}

Deno.test("no page of 168f164's commands is left out", () => {
  assert.deepEqual(Object.values(PAGES).flat().map((page) => `${page}.sh`).sort(), readdirSync(COMMANDS).sort());
});

Deno.test("168f164's README prints what it showed", async () => {
  await using machine = new Machine();
  assert.equal(
    (await machine.run(["create-pdf", machine.write("menu.csv", "Item,Price\nTea,3.50\nCake,4.20\n")])).code,
    0,
  );
  const { stdout } = await machine.run(["extract-pdf", "menu.pdf"]);
  assert.equal(stdout, "<!-- page 1 -->\n| Item | Price |\n|---|---|\n| Tea | 3.50 |\n| Cake | 4.20 |\n");
});

Deno.test("168f164's commands for PDFs run", async () => {
  await using machine = new Machine();
  const sheet = text("Ada Lovelace, tenant, 555-0134: the notice period", 72, 90) +
    table([["Item", "Price"], ["Tea", "3.50"]], 72, 140);
  for (const name of ["cover", "letter", "deck"]) machine.write(`${name}.pdf`, makePdf([sheet]));
  for (const name of ["report", "statement"]) machine.write(`${name}.pdf`, makePdf(Array(11).fill(sheet)));
  machine.write("scan.pdf", scanOf(makePdf([sheet]), { dpi: 100 }));
  machine.write("form.pdf", formPdf());
  machine.write("notes.md", "# Notes\n");
  machine.write("password.json", `{"password": "tulip", "allow": ["print"]}`);
  Deno.mkdirSync(machine.path("scans"));
  for (const output of ["budget.xlsx", "scans/1.png"]) await machine.json(["export-pdf", "cover.pdf", output]);
  await runPages(machine, PAGES.pdf);
});

Deno.test("168f164's commands for vision run", vision.needs, async () => {
  await using machine = new Machine();
  await using servers = new AsyncDisposableStack();
  await vision.prepare(machine, servers);
  await runPages(machine, PAGES.vision);
});

Deno.test("168f164's commands for services run (needs root)", NEEDS_STACK, async () => {
  await using machine = new Machine();
  await using _stack = await startStack(machine);
  machine.write("README.md", "# Videos\n");
  // They retry the second job.
  await machine.json(["queue-add", "--queue", "transcode", "--name", "encode", "--write", "queues"]);
  await until(async () => /: failed/.test((await machine.run(["queue-job", "transcode", "2"])).stdout), "its failure");
  await runPages(machine, PAGES.services);
});

Deno.test("168f164's commands for notes, code, the project and the host run", async () => {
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
    backups.db = "${machine.path("backups")}"\nsites.blog = "http://127.0.0.1:${site.addr.port}"`);
  await runPages(machine, PAGES.local);
});
