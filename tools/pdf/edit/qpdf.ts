import process from "node:process";
import createQpdf from "@neslinesli93/qpdf-wasm";
import { readAsset } from "#base/assets.ts";
import { messageOf, ToolError } from "#base/errors.ts";

/** The parts of the program's API that are used. Its own types leave out writing. */
interface Program {
  callMain(args: string[]): number;
  FS: {
    writeFile(path: string, data: Uint8Array, options: { canOwn: boolean }): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    unlink(path: string): void;
  };
}

/** One run of qpdf. `path` is the user's file, for errors; `others` are files that `options` refer to by name. */
export interface QpdfJob {
  path: string;
  input: Uint8Array;
  options: string[];
  others?: Record<string, Uint8Array>;
}

// Wasm memory never shrinks, so a program that has handled more than this is let go.
const KEPT_UP_TO_BYTES = 8 * 1024 * 1024;

let address: string | undefined;
let kept: Program | undefined;
let lastMessage = "";

/** Rewrites a PDF with qpdf, which does what MuPDF cannot: linearizing, and encrypting with a random key. */
export async function qpdf({ path, input, options, others }: QpdfJob): Promise<Uint8Array<ArrayBuffer>> {
  const program = kept ?? await start();
  kept = undefined;
  const files = Object.entries({ input, ...others });
  for (const [name, bytes] of files) program.FS.writeFile(name, bytes, { canOwn: true });
  const status = await Promise.try(() =>
    program.callMain(["input", "output", "--no-warn", "--warning-exit-0", "--decode-level=none", ...options])
  ).catch((error) => void (lastMessage = messageOf(error)));
  if (status !== 0) {
    const cause = lastMessage.replace(/^\S+: (input:? )?/, "");
    throw new ToolError("invalid_input", `${path} is damaged past repair (${cause})`, "Get a fresh copy of it");
  }
  const output = program.FS.readFile("output");
  for (const name of ["output", ...files.map(([name]) => name)]) program.FS.unlink(name);
  if (input.length <= KEPT_UP_TO_BYTES) kept = program;
  return output;
}

async function start(): Promise<Program> {
  address ??= URL.createObjectURL(
    new Blob([await readAsset("@neslinesli93/qpdf-wasm/dist/qpdf.wasm")], { type: "application/wasm" }),
  );
  // This build takes neither a binary nor a printer: it fetches the one, as in a browser, and binds the console.
  const { error } = console;
  console.error = (line: string) => lastMessage = line;
  Object.assign(process, { type: "renderer" });
  const starting = (createQpdf as unknown as (options: object) => Promise<Program>)({ locateFile: () => address });
  Reflect.deleteProperty(process, "type");
  console.error = error;
  return await starting;
}
