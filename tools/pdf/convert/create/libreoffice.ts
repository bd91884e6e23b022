import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ToolError } from "#base/errors.ts";
import { type Program, runProgram } from "#sdk/programs.ts";
import type { Source } from "#engines/document/formats.ts";
import type { PdfContext } from "../../settings.ts";

// LibreOffice runs outside the sandbox, so it is told to run no macro and to follow no link to a file or a server.
const SETTINGS = [
  ["Common/Security/Scripting", "DisableMacrosExecution", true],
  ["Common/Security/Scripting", "DisableActiveContent", true],
  ["Common/Security/Scripting", "BlockUntrustedRefererLinks", true],
  ["Writer/Content/Update", "Link", 2],
  ["Calc/Content/Update", "Link", 1],
].map(([path, name, value]) =>
  `<item oor:path="/org.openoffice.Office.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`
);

/** Has LibreOffice print a file, with a profile of its own that lasts for this call. */
export async function printWithLibreOffice(
  { name, bytes, extension }: Source & { extension: string },
  program: Program,
  { scratch, signal }: PdfContext,
): Promise<Uint8Array<ArrayBuffer>> {
  const folder = await scratch();
  const [profile, input] = [join(folder, "profile"), join(folder, `document${extension}`)];
  await Deno.mkdir(join(profile, "user"), { recursive: true });
  await Deno.writeTextFile(
    join(profile, "user/registrymodifications.xcu"),
    `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">${SETTINGS.join("")}</oor:items>`,
  );
  await Deno.writeFile(input, bytes);
  const args = [
    `-env:UserInstallation=${pathToFileURL(profile)}`,
    "--headless",
    "--norestore",
    "--convert-to",
    "pdf",
    input,
  ];
  const env = { ...program.env, HOME: program.env.HOME ?? folder, TMPDIR: folder };
  const { stderr } = await runProgram({ ...program, env }, args, { signal, cwd: folder });
  return await Deno.readFile(join(folder, "document.pdf")).catch(() => {
    const happened = `LibreOffice could not convert ${name} (${
      stderr.trim().split("\n").at(-1) || "it gave no reason"
    })`;
    throw new ToolError("invalid_input", happened, "Check that the file opens, and has no password");
  });
}
