// One server for all the tests of a file, since each start costs more than most of its calls.
import { Machine } from "../../../harness.ts";

/** Starts a server with these flags before a file's tests, and stops it after them. */
export function sharedReader(flags: string[] = []) {
  let count = 0;
  const reader = {
    machine: undefined,
    session: undefined,
    save: (pdf: Uint8Array) => reader.machine.write(`${++count}.pdf`, pdf),
    extract: (pdf: Uint8Array, args = {}) => reader.session.call("extract_pdf", { path: reader.save(pdf), ...args }),
    pages: async (pdf: Uint8Array, args = {}) =>
      (await reader.session.data("extract_pdf", { path: reader.save(pdf), ...args })).pages,
    markdown: async (pdf: Uint8Array, args = {}) => (await reader.pages(pdf, args))[0].markdown,
  };
  Deno.test.beforeAll(async () => {
    reader.machine = new Machine();
    reader.session = await reader.machine.serve(flags);
  });
  Deno.test.afterAll(() => reader.machine[Symbol.asyncDispose]());
  return reader;
}

/** Lines of running text that are about 200 points wide at size 10. */
export const LEFT = [
  "The harbour was dredged in the spring, and",
  "the first of the larger ships came in before",
  "the summer was out. Trade grew faster than",
  "anyone on the council had dared to forecast",
  "when the money was voted for the work.",
];
export const RIGHT = [
  "Fishing did less well in the same year, since",
  "the shoals kept further north than they had",
  "done in living memory, and the price of fuel",
  "made the longer trips a loss for all but the",
  "newest boats of the little fleet.",
];
export const CARGO = [
  ["Cargo", "Tonnes", "Value"],
  ["Timber", "1,200", "84.50"],
  ["Grain", "3,450", "96.25"],
  ["Salt", "780", "12.75"],
];
export const CARGO_MARKDOWN = "| Cargo | Tonnes | Value |\n|---|---|---|\n| Timber | 1,200 | 84.50 |\n" +
  "| Grain | 3,450 | 96.25 |\n| Salt | 780 | 12.75 |";
