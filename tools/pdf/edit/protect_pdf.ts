import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { defineTool, inputFile, type InputOf, outputFile, secretText } from "#sdk";
import { isLinearized, MAX_PDF_BYTES, type OpenPdf, openPdfBytes } from "#engines/pdf/open.ts";
import { describeWritten } from "../written.ts";
import { prepareRewrite, save } from "./save.ts";

// qpdf's option for each permission.
const PERMISSIONS = {
  print: "print",
  copy: "extract",
  edit: "modify-other",
  annotate: "annotate",
  fill: "form",
  assemble: "assemble",
} as const;
// Viewers read no more of an AES-256 password than this.
const MAX_PASSWORD_BYTES = 127;

type Permission = keyof typeof PERMISSIONS;

const input = {
  path: inputFile(),
  password: secretText("To set; with remove, the current one"),
  owner_password: secretText("Lifts the limits of allow").optional(),
  allow: z.array(z.enum(Object.keys(PERMISSIONS) as Permission[])).describe("Default: all").optional(),
  remove: z.boolean().optional(),
  current_password: secretText("When changing it").optional(),
  ...outputFile({ suffix: "protected", switched: { remove: "unprotected" } }),
};

type Input = InputOf<typeof input>;

export const protectPdf = defineTool({
  name: "protect_pdf",
  description: "Encrypt a PDF with a password (AES-256) and permissions, or remove its password.",
  effect: "makes_file",
  input,
  positional: ["path"],
  async run(input, context) {
    checkArguments(input);
    using pdf = await openToProtect(await context.read(input.path, { maxBytes: MAX_PDF_BYTES }), input);
    if (input.remove && !pdf.encrypted) {
      throw new ToolError("invalid_input", `${pdf.path} is not protected`, "Use it as it is");
    }
    const warnings = [...await pdf.guard(() => prepareRewrite(pdf)), ...input.remove ? [] : doubtsAbout(input)];
    const options = input.remove ? [] : encryption(input);
    if (!input.remove && isLinearized(pdf.bytes)) options.push("--linearize");
    const bytes = await pdf.guard(() => save(pdf.document, { path: pdf.path, options }));
    return { ...await context.publish(bytes), encrypted: !input.remove, warnings };
  },
  render(data, { remove, allow }) {
    if (remove) return describeWritten(data, "Wrote an unprotected copy, which opens with no password");
    return describeWritten(
      data,
      `Encrypted with AES-256${allow ? `, allowing ${allow.join(", ") || "reading only"}` : ""}`,
    );
  },
});

function checkArguments({ remove, allow, password, owner_password }: Input): void {
  if (remove) {
    if (allow) throw new ToolError("invalid_input", `"remove" lifts every limit`, `Leave out "allow" or "remove"`);
    return;
  }
  for (const [name, text] of Object.entries({ password, owner_password })) {
    if (text === "") {
      throw new ToolError("invalid_input", `"${name}" is empty, so anyone could open the file`, "Give a password");
    }
    if (text && (new TextEncoder().encode(text).length > MAX_PASSWORD_BYTES || text.includes("\0"))) {
      const happened = `"${name}" is longer than the ${MAX_PASSWORD_BYTES} bytes that a PDF allows, or holds a NUL`;
      throw new ToolError("invalid_input", happened, "Choose another");
    }
  }
  if (allow && password === owner_password) {
    const happened = `With the same "password" and "owner_password", the limits of "allow" would bind nobody`;
    throw new ToolError("invalid_input", happened, "Make them differ");
  }
}

async function openToProtect(bytes: Uint8Array<ArrayBuffer>, input: Input): Promise<OpenPdf> {
  const { path, password, current_password, remove } = input;
  return await openPdfBytes(bytes, { path, password: current_password ?? password }).catch((error) => {
    if (remove || !(error instanceof ToolError) || !error.message.startsWith("The password")) throw error;
    const happened = `${path} already has ${current_password ? "another" : "a"} password`;
    throw new ToolError("invalid_input", happened, `Pass that as "current_password", and the new one as "password"`);
  });
}

function encryption({ password, owner_password, allow }: Input): string[] {
  // An empty owner password would open the file, and the user's own would lift the limits.
  const owner = owner_password ?? (allow ? crypto.randomUUID() : password);
  const denied = Object.entries(PERMISSIONS).filter(([name]) => allow && !allow.includes(name as Permission));
  const limits = denied.map(([name, option]) => `--${option}=${name === "print" ? "none" : "n"}`);
  return ["--encrypt", `--user-password=${password}`, `--owner-password=${owner}`, "--bits=256", ...limits, "--"];
}

function doubtsAbout({ password }: Input): string[] {
  if (password === password.normalize("NFKC")) return [];
  return ["The password has loose accents or other characters that some viewers rewrite, and those may refuse it."];
}
