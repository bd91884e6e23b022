// The examples in the manual, for the tests that run them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./harness.ts";

/** The fenced blocks of one language in a page, such as "docs/team.md". */
export function examplesIn(page: string, language: string) {
  const text = readFileSync(join(PROJECT, page), "utf8");
  return [...text.matchAll(/^```(\w+)\n([^]*?)^```/gm)].filter(([, kind]) => kind === language).map(([, , code]) =>
    code
  );
}
