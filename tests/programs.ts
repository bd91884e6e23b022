// Tells the programs that the tests rely on from others of the same name.
import { basename } from "node:path";
import { findProgram } from "#host/config/find_program.ts";

const POPPLER = ["-v", /The Poppler Developers/] as const;

/** For each program that is looked up on PATH, a flag that makes it name itself, and what the real one then prints. */
const SIGNATURES: Record<string, readonly [string, RegExp]> = {
  bash: ["--version", /^GNU bash/],
  bzip2: ["--help", /block-sorting file compressor/],
  curl: ["--version", /^curl \d.*libcurl/],
  fish: ["--version", /^fish, version/],
  git: ["--version", /^git version \d/],
  gs: ["-v", /Ghostscript \d/],
  journalctl: ["--version", /^systemd \d/],
  nginx: ["-v", /^nginx version/],
  openssl: ["version", /^OpenSSL \d/],
  pdffonts: POPPLER,
  pdfimages: POPPLER,
  pdfinfo: POPPLER,
  pdftoppm: POPPLER,
  pdftotext: POPPLER,
  prometheus: ["--version", /^prometheus, version/],
  promtool: ["--version", /^promtool, version/],
  qpdf: ["--version", /^qpdf version \d/],
  "redis-cli": ["--version", /^(redis|valkey)-cli \d/],
  "redis-server": ["--version", /^(Redis|Valkey) server v=/],
  soffice: ["--version", /^LibreOffice \d/m],
  ssh: ["-V", /^OpenSSH/],
  tesseract: ["--version", /^tesseract \d/],
  xz: ["--version", /XZ Utils/],
  zsh: ["--version", /^zsh \d/],
  zstd: ["--version", /Zstandard|zstd command line/],
};

const verdicts = new Map<string, boolean>();

/** Whether a program is there, and is the real one if its signature is known. */
export function isInstalled(program: string) {
  const path = findProgram(program)?.path;
  const signature = SIGNATURES[basename(program)];
  if (!path || !signature) return Boolean(path);
  if (!verdicts.has(path)) verdicts.set(path, signature[1].test(printedBy(path, signature[0])));
  return verdicts.get(path)!;
}

function printedBy(path: string, flag: string) {
  try {
    const { stdout, stderr } = new Deno.Command(path, { args: [flag], env: { LC_ALL: "C" } }).outputSync();
    return new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  } catch {
    // It cannot be started, as when a script's interpreter is gone.
    return "";
  }
}
