import { plural, shorten } from "#base/format.ts";
import { defineTool, inputFile, offset, optionalOutput, password } from "#sdk";
import { language } from "#engines/ocr/config.ts";
import type { Change } from "./compare/describe.ts";
import type { DocumentContext } from "./settings.ts";

/** Moved text is unchanged, so its start is enough to identify it. */
const MOVED_TEXT_SHOWN = 160;

export const compareDocuments = defineTool({
  name: "compare_documents",
  description: "List the words that differ between two versions of a document, in any formats, with their clause or " +
    "page. Ignores layout.",
  effect: "makes_file",
  input: {
    first: inputFile("The older version"),
    second: inputFile("The newer version"),
    ...optionalOutput("Write a redline here: .html or .pdf"),
    language,
    offset,
    password,
  },
  positional: ["first", "second"],
  paged: "changes",
  run: async (input, context: DocumentContext) => (await import("./compare/compare.ts")).compare(input, context),
  render({ total, changes, warnings, output }) {
    const count = total === 0 ? "No change" : plural(total, "change");
    return [
      `${count} in the text${
        warnings.length > 0 ? " that was read" : ""
      }. Pictures, formatting and comments are not compared.`,
      ...warnings.map((warning) => `[${warning}]`),
      ...output ? [`Wrote ${output}`] : [],
      ...changes.map(changeLine),
    ].join("\n");
  },
});

function changeLine({ kind, before, after, place, moved_from, context: [lead, tail] }: Change): string {
  if (kind === "moved") return `${place}: moved from ${moved_from}: ${shorten(after, MOVED_TEXT_SHOWN)}`;
  return `${place}: ${lead}${before && `[-${before}-]`}${after && `{+${after}+}`}${tail}`;
}
