// Other programs' view of the files that the tools make.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { needing, runProgram } from "../../../harness.ts";

const PDF_JUDGES = ["qpdf", "pdftotext", "pdftoppm", "pdfimages", "pdfinfo", "pdffonts"];
export const JUDGED = needing(...PDF_JUDGES);
export const WITH_OFFICE = needing(...PDF_JUDGES, "soffice");

async function printed(program: string, ...args: string[]) {
  const { code, stdout, stderr } = await runProgram(program, args);
  assert.equal(code, 0, `${program}: ${stdout}${stderr}`);
  return stdout;
}

/** The text of each page of a PDF that qpdf finds sound, with single spaces between its words. */
export async function pagesOf(pdf: string) {
  await printed("qpdf", "--check", pdf);
  const pages = (await printed("pdftotext", "-layout", pdf, "-")).split("\f").slice(0, -1);
  return pages.map((page) =>
    page.replace(/[\u202a-\u202e]/g, "").replace(/[^\S\n]+/g, " ").replace(/ ?\n\s*/g, "\n").trim()
  );
}

/** The text of a whole PDF. */
export async function textOf(pdf: string) {
  return (await pagesOf(pdf)).join("\n");
}

/** Each word of a PDF, with its page and its box from the top left. */
export async function wordsOf(pdf: string) {
  const rows = (await printed("pdftotext", "-tsv", pdf, "-")).trim().split("\n").map((row) => row.split("\t"));
  return rows.filter(([level]) => level === "5").map(([, page, , , , , left, top, width, height, , text]) => (
    { text, page: +page, left: +left, top: +top, right: +left + +width, bottom: +top + +height }
  ));
}

/** The size of each page in whole points, like "595x842". */
export async function sizesOf(pdf: string) {
  const sizes = (await printed("pdfinfo", "-l", "9999", pdf)).matchAll(/size: +([\d.]+) x ([\d.]+)/g);
  return [...sizes].map(([, width, height]) => `${Math.round(+width)}x${Math.round(+height)}`);
}

/** The bookmarks, each as its title after one ">" for each level, and its page. */
export async function bookmarksOf(pdf: string) {
  const flat = (items, depth) =>
    items.flatMap((
      { title, destpageposfrom1, kids },
    ) => [`${depth}${title} ${destpageposfrom1}`, ...flat(kids, `${depth}>`)]);
  return flat(JSON.parse(await printed("qpdf", "--json", "--json-key=outlines", pdf)).outlines, "");
}

/** Where each link leads: its address, or the number of a page. */
export async function linksOf(pdf: string) {
  const { pages, qpdf: [, objects] } = JSON.parse(await printed("qpdf", "--json", pdf));
  return Object.values(objects).map(({ value }) => value).filter((value) => value?.["/Subtype"] === "/Link")
    .map((link) => link["/A"]?.["/URI"].slice(2) ?? pages.findIndex(({ object }) => object === link["/Dest"][0]) + 1);
}

/** The rows that `pdfimages -list` or `pdffonts` prints, each cut into words. */
export async function listed(...command: [string, ...string[]]) {
  return (await printed(...command)).trim().split("\n").slice(2).map((row) => row.trim().split(/\s+/));
}

/** The red, green and blue of the first page at shares of its width and height. */
export async function colorAt(pdf: string, across: number, down: number) {
  const args = ["-l", "1", "-scale-to-x", "100", "-scale-to-y", "100", pdf];
  const pixels = (await new Deno.Command("pdftoppm", { args }).output()).stdout.slice(-30_000);
  const at = (Math.floor(down * 100) * 100 + Math.floor(across * 100)) * 3;
  return [...pixels.slice(at, at + 3)];
}

/** Has LibreOffice save a file in another format, in a folder beside it, and returns the new path. */
export async function savedAs(path: string, format: string) {
  const folder = join(dirname(path), "saved");
  const profile = `-env:UserInstallation=file://${dirname(path)}/profile`;
  await printed("soffice", profile, "--headless", "--convert-to", format, "--outdir", folder, path);
  return join(folder, `${parse(path).name}.${format.split(":")[0]}`);
}

/** The parts of an Office file, as text. */
export function partsOf(path: string) {
  return Object.fromEntries(
    Object.entries(unzipSync(readFileSync(path))).map(([name, bytes]) => [name, strFromU8(bytes)]),
  );
}
