import assert from "node:assert/strict";
import { Machine } from "../harness.ts";

Deno.test("over MCP, a folder that several paths share is named once", async () => {
  await using machine = new Machine();
  const notes = machine.path("../notes");
  machine.write("../notes/Ana.md", `---\ndate: 2025-01-01\n---\n# Ana\n\nHer plans are in ${notes}/plans.`);
  machine.write("../notes/plans/Billing.md", "---\ndate: 2025-02-01\n---\n# Billing\n\nPlans by [[Ana]].");
  for (const name of ["src/a.ts", "src/deep/b.ts"]) machine.write(name, "export function upload() {}");
  const session = await machine.serve(["--notes", notes]);

  const listed = await session.call("list_notes");
  assert.equal(listed.text, `In ${notes}/\n2025-02-01 plans/Billing.md\n2025-01-01 Ana.md`);
  assert.equal(listed.data.notes[0].path, `${notes}/plans/Billing.md`);
  assert.match((await session.call("read_note", { name: "plans/Billing.md" })).text, /Plans by/);

  const history = (await session.call("recall_history", { query: "plans" })).text;
  assert.ok(history.includes(`2025-01-01 Ana.md:6\n  Her plans are in ${notes}/plans.`), "a note's text is unchanged");

  const found = (await session.call("code_search", { query: "upload" })).text;
  assert.equal(found.split(machine.project).length, 2, found);
  assert.match(found, /^deep\/b\.ts:1/m);

  const { stdout } = await machine.run(["list-notes", "--notes", notes]);
  assert.equal(stdout, `2025-02-01 ${notes}/plans/Billing.md\n2025-01-01 ${notes}/Ana.md\n`);
});
