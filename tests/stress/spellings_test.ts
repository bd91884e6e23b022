// Each reader of users' text, on one file as other programs save it. It gives the right answer or names the encoding.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { Machine } from "../harness.ts";

const windows = (text: string) => text.trimEnd().replaceAll("\n", "\r\n");
const SPELLINGS = [
  { name: "UTF-8 with a mark, CRLF and no last line break", save: (text) => `\ufeff${windows(text)}`, mustRead: true },
  { name: "CR alone", save: (text) => text.replaceAll("\n", "\r"), mustRead: true },
  { name: "UTF-16", save: (text) => Buffer.from(`\ufeff${windows(text)}`, "utf16le") },
  { name: "Windows-1252", save: (text) => Buffer.from(windows(text), "latin1") },
];
const ECHO = '[tools.say]\ndescription = "Say"\ncommand = ["/bin/echo", "<WORD>"]\n';

Deno.test("no reader misreads a file as Windows, an editor or a spreadsheet saves it", async (test) => {
  await using machine = new Machine();
  machine.config(`system.logs.app = "${machine.path("app.log")}"`);
  machine.write("same.env", 'PORT=80\nNAME="café"\nLAST=1\n');
  const secretive = machine.write("secretive.toml", ECHO.replace("WORD", "${SHOP_NAME}"));
  for (const name of ["notes/a.md", "flows.md"]) machine.write(name, "");
  const session = await machine.serve(["--toolsets", "+env", "--notes", "notes", "--workflows", "flows.md"]);
  const call = async (tool, args = {}) => (await session.call(tool, args)).text;
  const run = async (...args) => Object.values(await machine.run(args)).join("\n");
  const printed = async (path) => {
    const made = await session.call("create_pdf", { path, output: "made.pdf", overwrite: true });
    return made.isError ? made.text : await call("extract_pdf", { path: "made.pdf" });
  };

  const readers: [file: string, text: string, read: (path: string) => Promise<string>, right: RegExp][] = [
    [
      "notes/a.md",
      "---\nowner: Zoë\n---\n# Shop\n",
      async () => await call("who_works_on", { topic: "Shop" }) + await call("recall_stats"),
      /^Zoë \(owner\)/,
    ],
    [
      "src/a.py",
      "import os\n\ndef café():\n    pass\n",
      async () => await call("code_search", { query: "café", path: "src" }) + await call("code_index", { path: "src" }),
      /a\.py:3-4 café\n/,
    ],
    [
      "a.env",
      'PORT=80\nNAME="café"\nLAST=1\n',
      (first) => call("env_diff", { first, second: "same.env" }),
      /both: 3 names/,
    ],
    // This and the log are only shown, so a letter that is lost is seen as such, and the rest is still of use.
    [
      "flows.md",
      "## Open\n\nThe café.\n\n## Close\n\nLock.\n",
      () => call("workflow_get"),
      /\nopen: The caf[é\ufffd]\.\nclose/,
    ],
    ["app.log", "first\ncafé\nlast\n", () => call("log_tail", { name: "app" }), /^first\ncaf[é\ufffd]\nlast$/],
    ["words.txt", "The café\nopens\n", (path) => call("word_count", { path }), /^3 words, 2 lines/],
    ["a.csv", "Item,Price\nCafé,3.50\nTea,2\n", printed, /\| Item \| Price \|[^]*\| Café \| 3\.50 \|/],
    ["a.md", "# Menu\n\nThe café opens.\n", printed, /# Menu\n\nThe café opens/],
    ["a.html", "<h1>Menu</h1>\n<p>The café opens.</p>\n", printed, /# Menu\n\nThe café opens/],
    ["a.txt", "The café opens.\n", printed, /\nThe café opens/],
    ["a.toml", ECHO.replace("WORD", "café"), (path) => run("--config", path, "say"), /<café>/],
    [
      join(machine.home, ".config/toolbox/secrets.env"),
      "SHOP_NAME=café\nB=1\n",
      () => run("--config", secretive, "say"),
      /<café>/,
    ],
    [
      "a.json",
      '{\n  "tasks": [{ "title": "Café" }]\n}\n',
      async (path) => {
        const imported = await run("context", "import", path);
        return imported.includes("ERROR") ? imported : await call("task_list");
      },
      /^[^\ufffd]*Café[^\ufffd]*$/,
    ],
    [
      ".mcp.json",
      '{\n  "mcpServers": { "café": {} }\n}\n',
      () => run("install", "claude-code", "--dry-run"),
      /Would write/,
    ],
  ];
  for (const { name, save, mustRead } of SPELLINGS) {
    await test.step(name, async () => {
      const misread = [];
      for (const [file, text, read, right] of readers) {
        const answer = await read(machine.write(file, save(text), 0o600));
        if (!right.test(answer) && (mustRead || !/UTF-8/.test(answer))) misread.push([file, answer]);
      }
      assert.deepEqual(misread, []);
    });
  }
});
