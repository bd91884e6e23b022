import type { Document } from "mupdf";
import { readAsset } from "#base/assets.ts";
import { ToolError } from "#base/errors.ts";

export type Mupdf = typeof import("mupdf");

/** Views of MuPDF's memory. It sets them as it loads, and replaces them whenever the memory grows. */
export const mupdfMemory = { HEAP32: new Int32Array(), HEAPF32: new Float32Array() };

let loading: Promise<Mupdf> | undefined;

/** MuPDF, loaded on first use. Import the package itself for its types only. */
export function loadMupdf(): Promise<Mupdf> {
  return loading ??= load();
}

/** Gives a document its password, if it needs one. `path` names it in errors. */
export function unlock(document: Document, path: string, password?: string): void {
  if (!document.needsPassword()) return;
  if (!password) throw new ToolError("invalid_input", `${path} is encrypted`, `Pass its password as "password"`);
  if (!document.authenticatePassword(password)) {
    throw new ToolError("invalid_input", `The password for ${path} is wrong`, `Check "password" and call again`);
  }
}

async function load(): Promise<Mupdf> {
  const code = await compile();
  Object.assign(globalThis, {
    $libmupdf_wasm_Module: Object.assign(mupdfMemory, {
      instantiateWasm: (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) =>
        receive(new WebAssembly.Instance(code, imports)),
      // It warns about every flaw that it repairs, which is no news to the caller.
      printErr: () => {},
    }),
  });
  const mupdf = await import("mupdf");
  // The null object belongs to no document, so looking into an entry that a file lacks would throw a TypeError.
  mupdf.PDFObject.Null._doc = new mupdf.PDFDocument();
  return mupdf;
}

/** MuPDF would keep the 10 MB of its wasm file for good, so it is handed the compiled module. */
async function compile(): Promise<WebAssembly.Module> {
  const bytes = await readAsset("mupdf/dist/mupdf-wasm.wasm");
  const code = new WebAssembly.Module(bytes);
  // Frees the bytes now, and not at the next full garbage collection.
  bytes.buffer.transfer(0);
  return code;
}

/** Runs `work` on one of MuPDF's objects, and then frees it. */
export function borrow<Owned extends { destroy(): void }, Result>(
  owned: Owned,
  work: (owned: Owned) => Result,
): Result {
  try {
    return work(owned);
  } finally {
    owned.destroy();
  }
}
