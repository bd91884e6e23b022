import assert from "node:assert/strict";
import { Machine, runProgram } from "../../../harness.ts";
import { encryptedPdf, numberedPdf } from "../fixtures.ts";
import { check, JUDGED, textOf } from "./judges.ts";

Deno.test("protect_pdf and linearize_pdf", JUDGED, async (test) => {
  await using machine = new Machine();
  const session = await machine.serve();
  const path = machine.write("report.pdf", numberedPdf(3));

  await test.step("any password locks the file with AES-256, and remove gives the text back", async () => {
    for (const password of ["a,b=c d", "pässwörd 密码🔑", "--decrypt", "@input", "x".repeat(127)]) {
      const { output } = await session.data("protect_pdf", { path, password });
      assert.match(await check(output, password), /R = 6[^]*AESv3/);
      assert.notEqual((await runProgram("pdftotext", [output, "-"])).code, 0);
      const { data, text } = await session.call("protect_pdf", { path: output, password, remove: true });
      assert.match(text, /unprotected copy/);
      assert.equal(await textOf(data.output), await textOf(path));
    }
  });

  await test.step("each file gets its own key", async () => {
    const keys = new Set();
    for (let run = 0; run < 3; run++) {
      const { output } = await session.data("protect_pdf", { path, password: "same" });
      const { stdout } = await runProgram("qpdf", ["--password=same", "--check", "--show-encryption-key", output]);
      keys.add(/Encryption key = (\w{64})/.exec(stdout)![1]);
    }
    assert.equal(keys.size, 3);
  });

  await test.step("allow grants only what it names, and the password does not lift the limits", async () => {
    const { output } = await session.data("protect_pdf", { path, password: "u", allow: ["print"] });
    assert.match(
      (await runProgram("pdfinfo", ["-upw", "u", output])).stdout,
      /print:yes copy:no change:no addNotes:no/,
    );
    assert.doesNotMatch(await check(output, "u"), /is owner password/);
    const owned = await session.data("protect_pdf", { path, password: "u", owner_password: "o", allow: [] });
    assert.match(await check(owned.output, "o"), /is owner password[^]*print high resolution: not allowed/);
  });

  await test.step("a password is changed by giving the current one", async () => {
    const locked = machine.write("locked.pdf", encryptedPdf("old"));
    await session.fails("protect_pdf", { path: locked, password: "new" }, "invalid_input", /"current_password"/);
    const { output } = await session.data("protect_pdf", { path: locked, password: "new", current_password: "old" });
    assert.match(await textOf(output, "-upw", "new"), /page 1/);
    await session.fails("protect_pdf", { path: output, password: "old", remove: true }, "invalid_input", /wrong/);
  });

  await test.step("arguments that would not protect are refused", async () => {
    await session.fails("protect_pdf", { path, password: "" }, "invalid_input", /anyone could open/);
    await session.fails("protect_pdf", { path, password: "a", owner_password: "" }, "invalid_input", /anyone could/);
    await session.fails("protect_pdf", { path, password: "é".repeat(64) }, "invalid_input", /127 bytes/);
    await session.fails("protect_pdf", { path, password: "a", owner_password: "a", allow: [] }, "invalid_input");
    await session.fails("protect_pdf", { path, password: "a", remove: true }, "invalid_input", /not protected/);
  });

  await test.step("a linearized file passes qpdf's check, and stays linearized when protected", async () => {
    const { output } = await session.data("linearize_pdf", { path });
    assert.match(await check(output), /File is linearized/);
    assert.equal(await textOf(output), await textOf(path));
    const locked = await session.data("protect_pdf", { path: output, password: "p" });
    assert.match(await check(locked.output, "p"), /File is linearized/);
  });
});
