import assert from "node:assert/strict";
import {
  chmodSync,
  globSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Machine, runProgram, TOOLBOX, until } from "../../harness.ts";
import { notebook } from "./notebook.ts";

const filler = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`many/${n % 20}/${n}.md`, `Filler f${n}x.`]));
const indexes = (book) => globSync(join(book.home, ".cache/toolbox/toolsets/recall/index-*.db"));

// Above 1,000 notes a watch takes the place of the walk.
for (const count of [0, 1_100]) {
  Deno.test(`among ${count} others, a note that is written, changed, moved or deleted shows in the next call`, async () => {
    await using book = await notebook({ "first.md": "Heron", ...filler(count) });
    for (let call = 0; call < 3; call++) assert.deepEqual(await book.found("heron"), ["first.md"]);
    const path = book.put("new/deep/bird.md", "Osprey");
    assert.deepEqual(await book.found("osprey"), ["new/deep/bird.md"]);
    const { atime, mtime } = statSync(path);
    for (const word of ["Falcon", "Condor", "Magpie"]) {
      utimesSync(book.put("new/deep/bird.md", word), atime, mtime);
      assert.deepEqual([await book.found(word), await book.found("osprey")], [["new/deep/bird.md"], []]);
    }
    renameSync(join(book.folder, "new"), join(book.folder, "moved"));
    assert.deepEqual(await book.found("magpie"), ["moved/deep/bird.md"]);
    await book.found("magpie");
    book.put("moved/deep/bird.md", "Puffin");
    assert.deepEqual(await book.found("puffin"), ["moved/deep/bird.md"]);
    rmSync(join(book.folder, "first.md"));
    renameSync(join(book.folder, "moved"), book.path("away"));
    assert.deepEqual(await book.found("heron puffin"), []);
    renameSync(book.folder, book.path("old"));
    book.put("fresh.md", "Wren");
    assert.deepEqual(await book.found("wren filler"), ["fresh.md"]);
    book.put("fresh.md", "Robin");
    assert.deepEqual(await book.found("robin"), ["fresh.md"]);
  });
}

Deno.test("what cannot be read is skipped with a reason, and the rest is indexed", async () => {
  const clean = "---\ntitle: Otters\ntags: [river]\n---\n\nThey hold hands.\n";
  await using book = await notebook({
    "clean.md": clean,
    "windows.MD": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    "broken.md": "---\ntitle: Voles\ntags: [a, b\n---\nThey dig.",
    "binary.md": new Uint8Array([0x89, 0x50, 0, 0, 1]),
    "huge.md": "word ".repeat(1_000_000),
    "key.txt": "-----BEGIN OPENSSH PRIVATE KEY-----\nhands",
    "empty.md": "",
    ".trash/old.md": "hands",
  });
  symlinkSync(book.write("outside.md", "hands"), join(book.folder, "out.md"));
  symlinkSync(book.folder, join(book.folder, "loop"));
  const { skipped } = await book.session.data("recall_stats");
  const reasons = {
    "binary.md": /binary/,
    "broken.md": /broken at line 3/,
    "huge.md": /larger than 4 MB/,
    "key.txt": /private key/,
    "loop": /link/,
    "out.md": /link/,
  };
  assert.deepEqual(book.names(skipped), Object.keys(reasons).sort());
  for (const { path, reason } of skipped) assert.match(reason, reasons[book.short(path)]);

  const { results } = await book.session.data("recall", { query: "hands", tag: "river" });
  assert.deepEqual(
    results.map(({ title, line, snippet }) => [title, line, snippet]),
    Array(2).fill(["Otters", 6, "They hold hands."]),
  );
  assert.equal((await book.found("hands")).length, 2);
  assert.deepEqual(await book.found("voles"), ["broken.md"]);
  await book.session.fails("read_note", { name: "huge" }, "not_found", /larger than 4 MB/);
});

Deno.test("a folder or note that the user may not read is skipped, and indexed once they may", async () => {
  await using machine = new Machine();
  for (const name of ["open.md", "shut.md", "closed/inner.md"]) machine.write(name, "Otters");
  // Root reads everything, so the program runs as nobody, from a copy and a cache that nobody can reach.
  const user = Deno.uid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  if (user.uid) {
    machine.command = [machine.write("../toolbox", readFileSync(TOOLBOX), 0o755)];
    rmSync(join(machine.home, ".cache/toolbox/runtime"));
    await runProgram("chown", ["-R", `${user.uid}:${user.gid}`, machine.root]);
  }
  const statsWith = (mode) => {
    for (const name of ["closed", "shut.md"]) chmodSync(machine.path(name), mode);
    return machine.json(["--notes", machine.project, "recall-stats"], user);
  };
  const [shut, open] = [await statsWith(0), await statsWith(0o700)];
  const reason = "it cannot be read: permission denied";
  assert.deepEqual(shut.skipped, ["closed", "shut.md"].map((name) => ({ path: machine.path(name), reason })));
  assert.deepEqual([shut.notes, open.notes, open.skipped], [1, 3, []]);
});

Deno.test("damage in the middle of the list of notes does not keep a deleted note in the index", async () => {
  await using book = await notebook(filler(400));
  await book.session.data("recall_stats");
  await book.session.client.close();
  const [file] = indexes(book);
  const database = new DatabaseSync(file);
  const { path } = database.prepare("SELECT path FROM documents ORDER BY id DESC").get();
  const { pgoffset, pgsize } = database
    .prepare("SELECT * FROM dbstat WHERE name = 'documents' AND pagetype = 'leaf' LIMIT 1 OFFSET 2").get();
  database.close();
  writeFileSync(file, readFileSync(file).fill(7, pgoffset, pgoffset + pgsize));
  rmSync(path);
  assert.equal((await book.json(["recall-stats"])).notes, 399);
});

Deno.test("servers share an index, and rebuild one that is damaged or removed", async () => {
  await using book = await notebook(filler(200));
  const others = [await book.serve(), await book.serve()];
  const counts = await Promise.all([book.session, ...others].map((session) => session.data("recall_stats")));
  assert.deepEqual(counts.map(({ notes }) => notes), [200, 200, 200]);
  assert.equal(indexes(book).length, 1);
  rmSync(indexes(book)[0]);
  assert.deepEqual(await book.found("f7x"), ["many/7/7.md"]);
  await Promise.all([book.session, ...others].map(({ client }) => client.close()));
  for (const damage of [(bytes) => bytes.fill(7), (bytes) => bytes.fill(7, 4_096)]) {
    const [file] = indexes(book);
    for (const suffix of ["-wal", "-shm"]) rmSync(file + suffix, { force: true });
    writeFileSync(file, damage(readFileSync(file)));
    assert.deepEqual(book.names((await book.json(["recall", "f7x"])).results), ["many/7/7.md"]);
  }
});

Deno.test("a kill during indexing is harmless", async () => {
  await using book = await notebook(filler(4_000));
  const command = book.spawn(["recall-stats"]);
  await until(() => indexes(book).length, "the index");
  command.kill("SIGKILL");
  assert.equal((await command.output()).signal, "SIGKILL");
  assert.equal((await book.session.data("recall_stats")).notes, 4_000);
  assert.deepEqual(await book.found("f3999x"), ["many/19/3999.md"]);
});
