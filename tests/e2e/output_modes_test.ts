import assert from "node:assert/strict";
import { chmodSync, chownSync, copyFileSync, mkdirSync, statSync } from "node:fs";
import { Machine } from "../harness.ts";

const USUAL = 0o666 & ~Deno.umask();
const modeOf = (path) => statSync(path).mode & 0o777;

/** A server, and a way to make PDFs of a given mode. */
async function start(machine: Machine) {
  const session = await machine.serve();
  machine.write("text.md", "# Salaries");
  const { output: original } = await session.data("create_pdf", { path: "text.md" });
  const pdf = (name, mode) => {
    copyFileSync(original, machine.path(name));
    chmodSync(machine.path(name), mode);
    return machine.path(name);
  };
  const made = async (tool, args) => {
    const { output, outputs = [{ output }] } = await session.data(tool, args);
    return outputs[0].output;
  };
  return { session, pdf, made };
}

Deno.test("an output is no more readable than its least readable input", async () => {
  await using machine = new Machine();
  const { pdf, made } = await start(machine);
  const path = pdf("private.pdf", 0o600);
  const locked = await made("protect_pdf", { path, password: "open sesame" });
  const picture = await made("export_pdf", { path, output: "page.png", dpi: 40 });
  machine.write("links.md", `![A private picture](${picture})`, 0o644);
  const outputs = [
    locked,
    picture,
    await made("protect_pdf", { path: locked, password: "open sesame", remove: true }),
    await made("split_pdf", { path, pages: "1" }),
    await made("merge_pdf", { paths: [pdf("open.pdf", 0o644), path], output: "merged.pdf" }),
    await made("compress_pdf", { path, output: pdf("replaced.pdf", 0o666), overwrite: true }),
    await made("compress_pdf", { path: "open.pdf", output: pdf("kept.pdf", 0o600), overwrite: true }),
    await made("create_pdf", { path: "links.md" }),
  ];
  for (const output of outputs) assert.equal(modeOf(output), 0o600, output);
  for (const [mode, expected] of [[0o644, USUAL], [0o444, USUAL], [0o640, USUAL & 0o660], [0o400, 0o600]]) {
    assert.equal(modeOf(await made("compress_pdf", { path: pdf(`${mode}.pdf`, mode) })), expected);
  }
});

Deno.test("an output that leaves a private folder, or the project's memory, is private", async () => {
  await using machine = new Machine();
  const { session, pdf, made } = await start(machine);
  mkdirSync(machine.path("closed"), { mode: 0o700 });
  const path = pdf("closed/a.pdf", 0o644);
  assert.equal(modeOf(await made("compress_pdf", { path })), USUAL);
  assert.equal(modeOf(await made("compress_pdf", { path, output: "outside.pdf" })), 0o600);
  await session.client.close();
  assert.equal(modeOf((await machine.json(["context", "export", "memory.json"])).output), 0o600);
});

// Only root can give a file to any group.
Deno.test("an output is open to its input's group, and to no other", { ignore: Deno.uid() !== 0 }, async () => {
  await using machine = new Machine();
  const { pdf, made } = await start(machine);
  const paths = [4001, 4002].map((gid) => {
    chownSync(pdf(`${gid}.pdf`, 0o640), 0, gid);
    return `${gid}.pdf`;
  });
  const single = await made("compress_pdf", { path: paths[0] });
  assert.deepEqual([statSync(single).gid, modeOf(single)], [4001, USUAL & 0o660]);
  assert.equal(modeOf(await made("merge_pdf", { paths, output: "both.pdf" })), 0o600);
});
