import assert from "node:assert/strict";
import { Machine } from "./harness.ts";
import { isInstalled } from "./programs.ts";

Deno.test("a judge counts as installed only if it names itself as the real one does", async () => {
  await using machine = new Machine();
  const saying = (folder, words) => machine.write(`${folder}/pdftotext`, `#!/bin/sh\necho '${words}' >&2`, 0o755);
  assert.equal(isInstalled(saying("poppler", "Copyright 2005-2022 The Poppler Developers")), true);
  assert.equal(isInstalled(saying("xpdf", "pdftotext version 4.04 [www.xpdfreader.com]")), false);
  assert.equal(isInstalled(machine.path("absent/pdftotext")), false);
});
