// Writes an edit to a note's file: whole or not at all, and without losing what another program writes meanwhile.

import { Buffer, isUtf8 } from "node:buffer";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { fileError } from "#base/paths.ts";
import { secretKindOf } from "#base/secrets/files.ts";
import { maskRefusal, masksOver } from "#base/secrets/write_back.ts";
import type { Context } from "#sdk";
import { lock } from "#engines/search/database.ts";
import { NOTES } from "../format.ts";
import { type Edit, edited } from "./edit.ts";

const ATTEMPTS = 20;
const LOCK_RESERVE_MS = 1_000;

/** Makes an edit, and says which kind it was. */
export async function saveNote(path: string, edit: Edit, context: Context): Promise<"created" | "added" | "replaced"> {
  if (!edit.text.trim() && !(edit.replace && edit.section)) {
    throw new ToolError("invalid_input", `Nothing was changed: "text" is empty`, "Give the text to write");
  }
  const isPatient = (): boolean => context.timeLeft() > LOCK_RESERVE_MS && !context.signal.aborted;
  using turn = await lock(join(context.cache, "write-note.lock"), isPatient);
  try {
    // Editors take no lock, so an edit starts again if the file changes under it.
    for (let attempt = 0; turn && attempt < ATTEMPTS; attempt++) {
      const stored = storedBytes(path);
      if (!tryWrite(path, stored, newBytes(path, stored, edit))) continue;
      if (!stored) return "created";
      return edit.replace ? "replaced" : "added";
    }
  } catch (error) {
    throw fileError(error, path);
  }
  throw new ToolError("unavailable", `Nothing was changed: another program keeps writing ${path}`, "Call again");
}

function storedBytes(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  const { isFile, size, mode } = Deno.lstatSync(path);
  if (!isFile) throw refusal(path, "is not a regular file");
  if (size > NOTES.maxBytes) throw refusal(path, `is larger than ${formatBytes(NOTES.maxBytes)}`);
  // A rename would replace a read-only file.
  if (mode !== null && (mode & 0o200) === 0) throw refusal(path, "is read-only");
  return readFileSync(path);
}

function newBytes(path: string, stored: Buffer | undefined, edit: Edit): Buffer {
  if (stored && (!isUtf8(stored) || stored.includes(0))) throw refusal(path, "is not UTF-8 text");
  const before = stored?.toString() ?? "";
  const after = edited(before, edit);
  if (edit.replace && masksOver(before, after, "prose")) throw maskRefusal(`"text"`);
  const secret = secretKindOf(path, before) ?? secretKindOf(path, after);
  if (secret) throw refusal(path, `would hold ${secret}`);
  if (after.includes("\0")) throw refusal(path, "would hold a NUL character");
  const bytes = Buffer.from(after);
  if (bytes.length > NOTES.maxBytes) throw refusal(path, `would be larger than ${formatBytes(NOTES.maxBytes)}`);
  return bytes;
}

/** False if the file is no longer what the edit was made from. */
function tryWrite(path: string, stored: Buffer | undefined, bytes: Buffer): boolean {
  const draft = join(dirname(path), `.toolbox-${crypto.randomUUID()}.part`);
  if (!stored) Deno.mkdirSync(dirname(path), { recursive: true });
  try {
    writeDraft(draft, bytes, stored && Deno.statSync(path).mode);
    using old = stored && Deno.openSync(path);
    const current = storedBytes(path);
    if (stored ? !current?.equals(stored) : current) return false;
    Deno.renameSync(draft, path);
    if (old) keepLateAppend(old, stored!.length, path);
    return true;
  } finally {
    rmSync(draft, { force: true });
  }
}

function writeDraft(draft: string, bytes: Buffer, mode: number | null | undefined): void {
  using file = Deno.openSync(draft, { createNew: true, write: true, mode: mode ? 0o600 : 0o666 });
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
  if (mode) Deno.chmodSync(draft, mode & 0o777);
  file.syncSync();
}

/** Carries over what was appended to the old file between the last look at it and the rename. */
function keepLateAppend(old: Deno.FsFile, knownBytes: number, path: string): void {
  const late = new Uint8Array(Math.max(old.statSync().size - knownBytes, 0));
  if (late.length === 0) return;
  old.seekSync(knownBytes, Deno.SeekMode.Start);
  appendFileSync(path, late.subarray(0, old.readSync(late) ?? 0));
}

function refusal(path: string, reason: string): ToolError {
  return new ToolError("invalid_input", `Nothing was changed: ${path} ${reason}`, "Write to another note");
}
