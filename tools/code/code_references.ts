import { relative } from "node:path";
import * as z from "zod";
import { plural } from "#base/format.ts";
import { type Context, defineTool, inputFolder, paging } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import { describeMissing } from "./missing.ts";
import type { Place, ReferenceList } from "./references.ts";
import { needs, type Settings, withSources } from "./settings.ts";

const HEADINGS: Record<string, string> = {
  call: "Calls",
  implementation: "Implementations and subclasses",
  other: "Other uses",
  import: "Imports",
};
const SHOWN_DEFINITIONS = 10;

export const codeReferences = defineTool({
  name: "code_references",
  description:
    "List a symbol's definitions and every use, each with the function that holds it. Unlike grep, it skips " +
    "comments, strings and namesakes, and follows renaming imports.",
  effect: "reads",
  input: {
    symbol: z.string().trim().min(1).max(500).describe("name, Type.name or file.ts:name"),
    path: inputFolder().optional(),
    glob: z.string().max(1_000).optional(),
    kind: z.enum(["call", "import", "implementation", "other"]).optional(),
    ...paging(50),
  },
  positional: ["symbol"],
  paged: "references",
  needs,
  async run(input, context: Context<Settings>) {
    const { listReferences } = await import("./references.ts");
    return withSources(input.path, context, (sources, folder) => listReferences(input, sources, folder));
  },
  render: (data, { symbol, offset }) =>
    withNotice(
      data.missing ? [describeMissing(data.missing)] : [
        summaryOf(symbol, data),
        ...offset ? [] : definitionLines(data),
        ...data.references.flatMap((place, index) => referenceLines(place, data.references[index - 1], data.folder)),
      ],
      data,
    ),
});

function summaryOf(symbol: string, { folder, total, uncertain, namesakes }: ReferenceList): string {
  return [
    `${plural(total, "line uses", "lines use")} ${symbol} in ${folder}.`,
    uncertain > 0 && `${uncertain} marked ? may mean a namesake: the receiver's type or the import does not settle it.`,
    namesakes > 0 && `Left out: ${plural(namesakes, "use")} of namesakes.`,
  ].filter(Boolean).join(" ");
}

function definitionLines({ folder, definitions, definition_count }: ReferenceList): string[] {
  if (definition_count === 0) return ["It is not defined in the parsed files, so these are uses of its name."];
  const hidden = definition_count - SHOWN_DEFINITIONS;
  return [
    "Definitions:",
    ...definitions.slice(0, SHOWN_DEFINITIONS).map(({ path, line, within, text }) =>
      `${relative(folder, path)}:${line} ${within ? `${within}: ` : ""}${text}`
    ),
    ...hidden > 0 ? [`and ${hidden} more. Pick one with Type.name or file.ts:name`] : [],
  ];
}

/** A use, after its kind and its file if those differ from the last one's. */
function referenceLines(place: Place, last: Place | undefined, folder: string): (string | false)[] {
  const { path, line, kind, within, text, uncertain, refers_to } = place;
  const isNewKind = kind !== last?.kind;
  return [
    isNewKind && `${HEADINGS[kind]}:`,
    (isNewKind || path !== last?.path) && relative(folder, path),
    ` ${line}${uncertain ? "?" : ""} ${within ? `${within}: ` : ""}${text}${refers_to ? ` -> ${refers_to}` : ""}`,
  ];
}
