// Whole and broken archives, made by the programs that users make them with.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { runProgram } from "../../harness.ts";

export const ARCHIVE_MAKERS = ["zstd", "xz", "bzip2", "zip", "unzip"];

/** Statements that do not compress to nothing. */
export function rows(count: number) {
  return Array.from({ length: count }, (_, id) => `INSERT INTO t VALUES (${id}, ${id ** 3 % 999_983});\n`).join("");
}

const SOURCES = {
  "pg.sql": `--\n-- PostgreSQL database dump\n--\n\n${
    rows(3_000)
  }--\n-- PostgreSQL database dump complete\n--\n\n\\unrestrict k\n`,
  "my.sql": `mysqldump: [Warning] Using a password\n-- MySQL dump 10.13\n${
    rows(3_000)
  }-- Dump completed on 2025-03-14\n`,
  "lite.sql": `PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n${rows(300)}COMMIT;\n`,
  "bare.sql": rows(300),
  "data/a": rows(3_000),
  "data/b": rows(2_000),
};

const FUNCTIONS = `cut90() { cat > all; head -c $(($(wc -c < all) * 9 / 10)) all; }
flip() { cat > all; printf XXXX | dd of=all bs=1 seek=3000 conv=notrunc 2>/dev/null; cat all; }
zipped() { rm -f z.zip; zip -qr "$@"; cat z.zip; }
mkdir hollow`;

/** For each file, the command that prints it, and what is wrong with it. */
const ARCHIVES: Record<string, [string, RegExp?]> = {
  ...Object.fromEntries(
    Object.entries({ gz: "gzip", zst: "zstd", xz: "xz -0", bz2: "bzip2" }).flatMap(([extension, pack]) => [
      [`whole.sql.${extension}`, [`${pack} < pg.sql`]],
      [`joined.${extension}`, [`head -n 99 pg.sql | ${pack}; tail -n +100 pg.sql | ${pack}`]],
      [`cut.sql.${extension}`, [`${pack} < bare.sql | cut90`, /damaged or cut off/]],
      [`flipped.tar.${extension}`, [`tar -c data | ${pack} | flip`, /damaged/]],
    ]),
  ),
  "whole.tar": ["tar -c data"],
  "whole.tgz": ["tar -cz data"],
  "whole.zip": ["zipped z.zip data"],
  "locked.zip": ["zipped -P secret z.zip data"],
  "whole.tar.gz.gpg": ["head -c 9000 /dev/urandom"],
  "whole.db": ["cat app.db"],
  "whole_my.sql": ["cat my.sql"],
  "whole_lite.sql": ["cat lite.sql"],
  "whole_bare.sql": ["cat bare.sql"],
  "zeros.sql.gz": ["head -c 3000000 /dev/zero", /only zeros/],
  "zeros.gpg": ["head -c 3000000 /dev/zero", /only zeros/],
  "noise.tar.gz": ["head -c 9000 /dev/urandom", /not the gz archive/],
  "error.sql.gz": [`echo 'pg_dump: error: connection to server failed' | gzip`, /error message/],
  "hollow.tar.gz": ["tar -cz hollow", /a tar of no files/],
  "hollow.zip": ["zipped z.zip hollow", /a zip of no data/],
  "cut.tar": ["tar -c data | cut90", /cut.off/],
  "cut_inside.tar.gz": ["tar -c data | cut90 | gzip", /cut.off/],
  "cut_between.tar.gz": [
    "tar -c data/a data/b | head -c $((($(wc -c < data/a) + 1023) / 512 * 512)) | gzip",
    /end mark/,
  ],
  "cut.zip": ["zipped z.zip data | cut90", /cut off/],
  "flipped.zip": ["zipped z.zip data | flip", /damaged zip/],
  "cut.db": ["cut90 < app.db", /cut off/],
  "cut_pg.sql.gz": ["head -n 999 pg.sql | gzip", /pg_dump's end mark/],
  "cut_my.sql": ["head -n 999 my.sql", /mysqldump's end mark/],
  "cut_lite.sql": ["head -n 99 lite.sql", /sqlite3's end mark/],
  "cut_bare.sql": ["head -c 5000 bare.sql", /middle of a statement/],
};

/** Writes the archives into a folder. Returns the lines of config that name them, and what is wrong with each. */
export async function makeArchives(folder: string) {
  mkdirSync(join(folder, "data"));
  for (const [name, text] of Object.entries(SOURCES)) writeFileSync(join(folder, name), text);
  const database = new DatabaseSync(join(folder, "app.db"));
  database.exec(`BEGIN; CREATE TABLE t (a, b); ${rows(3_000)} COMMIT`);
  database.close();
  const commands = Object.entries(ARCHIVES).map(([name, [command]]) => `{ ${command}; } > ${name}`);
  const { code, stderr } = await runProgram("sh", ["-ec", [FUNCTIONS, ...commands].join("\n")], { cwd: folder });
  assert.equal(code, 0, stderr);
  return {
    toml: Object.keys(ARCHIVES).map((name) => `"${name}" = "${join(folder, name)}"`).join("\n"),
    faults: Object.fromEntries(Object.entries(ARCHIVES).map(([name, [_command, fault]]) => [name, fault])),
  };
}

/** Asserts that each backup with a fault fails for that reason, and that every other is OK. */
export function assertVerdicts(backups, faults) {
  assert.deepEqual(backups.map(({ name }) => name), Object.keys(faults));
  const wrong = backups.filter(({ name, ok, reason }) => faults[name] ? ok || !faults[name].test(reason) : !ok);
  assert.deepEqual(wrong.map(({ name, ok, reason }) => `${name}: ${ok}, ${reason}`), []);
}
