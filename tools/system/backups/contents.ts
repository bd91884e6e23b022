// Judges the contents of a copy from the output of inspect_archive.sh. Only the verdict goes into a result.
import { Buffer } from "node:buffer";
import type { Reply } from "../machine/machine.ts";
import type { Copy } from "./copies.ts";
import { isIncremental, isPiece } from "./names.ts";

/** The result of checking a copy's contents. */
export interface Contents {
  fault?: string;
  /** What was verified, such as "gzip" and "tar". */
  checked: string[];
  /** Why the rest was not checked. */
  unchecked?: string;
}

/** The first and the last bytes of what a copy unpacks to. */
interface Sample {
  head: Buffer;
  tail: Buffer;
  /** The copy's name, without the extension of its compression. */
  name: string;
}

/** As in the script: a sample's length, and how much of a file that starts with zeros is searched for anything else. */
const SAMPLE_BYTES = 1_536;
const ZERO_SCAN_BYTES = 64 * 1024 * 1024;

const TAR_END_BYTES = 1_024;
const TAR_TYPE_OFFSET = 156;
const ZIP_END = "PK\x05\x06";
/** The exit codes with which unzip reports a password or an unsupported method. */
const UNZIP_CANNOT = [1, 5, 81, 82];

const COMPRESSED_NAME = /\.(t?gz|t?zstd?|t?xz|bz2|tbz2?|lz4)$/i;
const DISK_IMAGE = /\.(img|raw|iso)$/i;
const ENCRYPTED_NAME = /\.(gpg|pgp|age|enc|asc)$/i;
const ENCRYPTED_START = /^(age-encryption\.org|Salted__|-----BEGIN (PGP MESSAGE|AGE))/;
/** Error messages that a dump program, or the shell that failed to start it, writes instead of a dump. */
const ERROR_TEXT = new RegExp(
  String
    .raw`^\s*((\S*/)?(pg_dump(all)?|pg_basebackup|mysqldump|mariadb-dump|mongodump|sqlite3|tar|ssh|sudo|docker|(ba)?sh): |` +
    String
      .raw`(error|fatal|usage|failed)\b|the input device is not a TTY|OCI runtime|<!doctype html|<html|<\?xml[^>]*>\s*<Error>)|` +
    String.raw`command not found|permission denied|access denied|connection refused|no such (file|container)`,
  "i",
);

/** How each kind of SQL dump starts, and how a complete one ends. */
const DUMPS: [program: string, start: RegExp, end: RegExp][] = [
  ["pg_dumpall", /^-- PostgreSQL database cluster dump\r?$/m, /^-- PostgreSQL database cluster dump complete/m],
  ["pg_dump", /^-- PostgreSQL database dump\r?$/m, /^-- PostgreSQL database dump complete/m],
  ["mysqldump", /^-- (MySQL|MariaDB) dump /m, /^-- Dump completed/m],
  ["sqlite3", /^PRAGMA foreign_keys=OFF;\r?\nBEGIN TRANSACTION;/m, /^COMMIT;\s*$(?![^])/m],
];

/** Judges a copy by its compression, and then by what that holds. */
export function judgeContents(copy: Copy, reply: Reply, hasEarlierCopies: boolean): Contents {
  const [compression, missing] = [reply.value("compression"), reply.value("missing")];
  if (isPiece(copy.name)) return { checked: [], unchecked: "it is one piece of a split archive" };
  if (reply.value("frames") === "broken") {
    return fault("is damaged or cut off (its zstd frames do not end with the file)");
  }
  if (missing && missing === compression) {
    return {
      checked: reply.value("frames") ? ["the lengths of zstd's frames"] : [],
      unchecked: `${missing} is not installed there`,
    };
  }
  if (compression && reply.value("unpacked") !== "0") {
    return fault(`is damaged or cut off (${complaintIn(reply, compression) ?? `${compression} fails on it`})`);
  }
  const [head, tail] = ["head", "tail"].map((key) => Buffer.from(reply.value(key) ?? "", "hex"));
  const name = compression
    ? copy.name.replace(/\.t(gz|zst|xz|bz2?)$/i, ".tar").replace(COMPRESSED_NAME, "")
    : copy.name;
  const sample = { head, tail, name };
  const isPlainFile = !compression;
  const inside = judgeFilling(sample, copy, reply) ?? judgeTar(sample, reply, hasEarlierCopies) ??
    (isPlainFile ? judgeZip(sample, reply) ?? judgeSqlite(sample, copy.bytes) : undefined) ?? judgeDump(sample) ??
    judgeUnknown(sample, isPlainFile);
  const sums = reply.value("sums") === "unchecked" ? `${compression} without its sums` : compression;
  return { ...inside, checked: [...sums ? [sums] : [], ...inside.checked] };
}

function fault(what: string): Contents {
  return { fault: what, checked: [] };
}

function complaintIn({ stderr }: Reply, program: string): string | undefined {
  const lines = stderr.split("\n").map((line) => line.trim().replace(/\(?(\/\*)?stdin(\*\\)?\)? ?: /, "")).filter(
    Boolean,
  );
  return lines.find((line) => line.startsWith(program)) ?? lines[0];
}

function isZeros(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === 0);
}

function judgeFilling({ head, tail, name }: Sample, copy: Copy, reply: Reply): Contents | undefined {
  if (head.length < SAMPLE_BYTES && head.toString().trim() === "") return fault("is empty");
  if (Number(reply.value("nonzero")) !== 0 || !isZeros(tail)) return undefined;
  // A large disk image may well start and end with unused space.
  return DISK_IMAGE.test(name) && copy.bytes > ZERO_SCAN_BYTES ? undefined : fault("is empty: it holds only zeros");
}

function judgeTar({ head, tail, name }: Sample, reply: Reply, hasEarlierCopies: boolean): Contents | undefined {
  if (reply.value("missing") === "tar") return { checked: [], unchecked: "tar is not installed there" };
  const members = reply.value("members");
  if (members === undefined) return undefined;
  if (reply.value("listed") !== "0") return fault(`is a damaged or cut-off tar (${complaintIn(reply, "tar")})`);
  // tar itself accepts an archive that is cut between two files.
  if (!isZeros(tail.subarray(-TAR_END_BYTES))) return fault("is a tar that is cut off: its end mark is missing");
  // On a day with no changes, an incremental tar holds only its lists of folders, which have the type D.
  const mayBeBare = hasEarlierCopies && (isIncremental(name) || head.toString("latin1")[TAR_TYPE_OFFSET] === "D");
  const [files, bytes] = members.split(" ").map(Number);
  if (bytes === 0 && !mayBeBare) return fault(`is empty: a tar of ${files ? "only empty files" : "no files"}`);
  return { checked: ["tar"] };
}

function judgeZip({ head, tail }: Sample, reply: Reply): Contents | undefined {
  const start = head.toString("latin1", 0, 4);
  if (start === ZIP_END) return fault("is empty: a zip of no files");
  if (start !== "PK\x03\x04") return undefined;
  const status = Number(reply.value("unzipped"));
  const hasEnd = tail.includes(ZIP_END, 0, "latin1");
  if (status === 0 && hasEnd) {
    return Number(reply.value("content")) ? { checked: ["zip"] } : fault("is empty: a zip of no data");
  }
  if (!hasEnd) return fault("is a zip that is cut off: its directory is missing");
  const checked = ["the zip's end"];
  if (reply.value("missing")) return { checked, unchecked: "unzip is not installed there" };
  // BusyBox exits with 1 for every error, so its message tells the cause.
  const isBeyondUnzip = UNZIP_CANNOT.includes(status) &&
    !/crc|inflate|short read|corrupt|invalid|bad /i.test(reply.stderr);
  if (isBeyondUnzip) return { checked, unchecked: "it is encrypted, or packed in a way that unzip does not know" };
  return fault(`is a damaged zip (unzip exits with ${status})`);
}

/** A database file's header has its page size, and its number of pages. */
function judgeSqlite({ head }: Sample, bytes: number): Contents | undefined {
  if (head.length < 100 || head.toString("latin1", 0, 16) !== "SQLite format 3\0") return undefined;
  const pageBytes = head.readUInt16BE(16) === 1 ? 65_536 : head.readUInt16BE(16);
  if (bytes < pageBytes * head.readUInt32BE(28)) return fault("is an SQLite database that is cut off");
  return { checked: ["the database's length"], unchecked: "its pages are not read" };
}

function judgeDump({ head, tail }: Sample): Contents | undefined {
  const [start, end] = [head.toString("latin1"), tail.toString("latin1")];
  if (start.startsWith("PGDMP")) {
    // The custom format ends each table's data, and so the file, with a length of zero in five bytes.
    if (!isZeros(tail.subarray(-5))) return fault("is a pg_dump archive that is cut off");
    return { checked: ["pg_dump's end mark"], unchecked: "its tables are not unpacked" };
  }
  const [program, _start, endMark] = DUMPS.find(([, startMark]) => startMark.test(start)) ?? [];
  if (!endMark) return undefined;
  return endMark.test(end)
    ? { checked: [`${program}'s end mark`] }
    : fault(`is cut off: ${program}'s end mark is missing`);
}

function judgeUnknown({ head, tail, name }: Sample, isPlainFile: boolean): Contents {
  const start = head.toString("latin1");
  const isShort = head.length < SAMPLE_BYTES;
  const isSql = /\.sql$/i.test(name);
  const hasStatements = /^\s*(create|insert|copy|drop|set|begin)\b/im.test(start);
  if ((isShort || isSql) && !hasStatements && ERROR_TEXT.test(start) && !/\.html?$/i.test(name)) {
    return fault("holds an error message in place of a backup");
  }
  if (ENCRYPTED_NAME.test(name) || ENCRYPTED_START.test(start)) return { checked: [], unchecked: "it is encrypted" };
  const [, promised] = /\.(tar|zip)$/i.exec(name) ?? (isPlainFile ? COMPRESSED_NAME.exec(name) : null) ?? [];
  const isWrappedZip = !isPlainFile && start.startsWith("PK");
  if (promised && !isWrappedZip && !isOldTar(head)) return fault(`is not the ${promised} archive that its name says`);
  if (isSql && hasStatements && !endsAfterStatement(tail)) return fault("is cut off in the middle of a statement");
  return {
    checked: [],
    unchecked: isPlainFile ? "its format has no check" : "the format of what it holds has no check",
  };
}

/** A tar file from before POSIX has no magic number, but has its size and time in octal. */
function isOldTar(head: Buffer): boolean {
  return /^[0-7 ]{11}[\0 ][0-7 ]{11}/.test(head.toString("latin1", 124, 148));
}

function endsAfterStatement(tail: Buffer): boolean {
  return /(;|\*\/|^(--|#|\\).*|^GO|^\/)$/.test(tail.toString("latin1").trimEnd().split("\n").at(-1)!);
}
