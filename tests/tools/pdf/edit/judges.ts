// What qpdf and poppler make of a file.
import assert from "node:assert/strict";
import { needing, runProgram } from "../../../harness.ts";

export const JUDGED = needing("qpdf", "pdftotext", "pdftoppm", "pdfimages", "pdfinfo");

async function judge(program: string, args: string[]) {
  const { code, stdout, stderr } = await runProgram(program, args);
  assert.equal(code, 0, `${program} ${args.join(" ")}\n${stderr}${stdout.slice(0, 500)}`);
  return stdout;
}

/** Fails on any error or warning of `qpdf --check`, and returns its report. */
export function check(path: string, password = "") {
  return judge("qpdf", ["--check", `--password=${password}`, path]);
}

/** The text of a file, with single spaces. */
export async function textOf(path: string, ...flags: string[]) {
  return (await judge("pdftotext", [...flags, path, "-"])).replace(/\s+/g, " ").trim();
}

/** Each word with its box, in points from the top left. */
export async function wordsOf(path: string) {
  const words = (await judge("pdftotext", ["-bbox", path, "-"]))
    .matchAll(/xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)</g);
  return [...words].map((match) => ({ text: match[5], box: match.slice(1, 5).map(Number) }));
}

/** qpdf's account of a file, with `object` to follow a reference. */
export async function structureOf(path: string) {
  const json = JSON.parse(await judge("qpdf", ["--json", path]));
  const object = (value) =>
    typeof value === "string" && /^\d+ \d+ R$/.test(value) ? json.qpdf[1][`obj:${value}`].value : value;
  return { ...json, object };
}

/** Every object and stream of a file, decoded, one byte to a character. */
export async function unpacked(path: string) {
  const args = ["--qdf", "--object-streams=disable", "--preserve-unreferenced", path, "-"];
  return new TextDecoder("latin1").decode((await new Deno.Command("qpdf", { args }).output()).stdout);
}

/** The rows of `pdfimages -list`. */
export async function imagesOf(path: string) {
  return (await judge("pdfimages", ["-list", path])).trim().split("\n").slice(2).map((line) => {
    const [page, , type, width, height, color, , bits, encoding, , object] = line.trim().split(/\s+/);
    return { page: +page, type, width: +width, height: +height, color, bits: +bits, encoding, object };
  });
}

/** A page as poppler draws it, in RGB. */
export async function render(path: string, { page = 1, dpi = 72 } = {}) {
  const args = ["-r", `${dpi}`, "-f", `${page}`, "-l", `${page}`, path];
  const { stdout } = await new Deno.Command("pdftoppm", { args }).output();
  const [header, width, height] = /^P6\s(\d+) (\d+)\s255\s/.exec(new TextDecoder().decode(stdout.subarray(0, 30)))!;
  return { width: +width, height: +height, data: stdout.subarray(header.length) };
}

/** The mean difference between two pictures of one size, out of 255. */
export function difference(first, second) {
  assert.deepEqual([first.width, first.height], [second.width, second.height]);
  let sum = 0;
  for (let index = 0; index < first.data.length; index++) sum += Math.abs(first.data[index] - second.data[index]);
  return sum / first.data.length;
}

/** The share of a box that is dark. */
export function darkShare({ width, data }, box: number[]) {
  const [left, top, right, bottom] = box.map(Math.round);
  let dark = 0;
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) dark += Number(data[3 * (y * width + x) + 1] < 128);
  }
  return dark / ((right - left) * (bottom - top));
}
