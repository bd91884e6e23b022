import { type Schema, schemaOf } from "#sdk/schema.ts";
import type { AnyTool, Effect } from "#sdk/tool.ts";
import type { AnyToolset } from "#sdk/toolset.ts";
import { explain, usageOf } from "#faces/cli/help.ts";

const EFFECTS: Record<Effect, string> = {
  reads: "Only reads",
  makes_file: "Can make a file",
  stores: "Writes to toolbox's own store",
  changes: "Changes a service, so it needs `--write`",
};

/** The text of docs/tools.md. */
export function referencePage(toolsets: AnyToolset[]): string {
  const sections = toolsets.flatMap(({ name, summary, on, tools }) => [
    `## ${name}`,
    `${summary} ${on === "default" ? "On by default." : `Off until the config or \`--toolsets\` names it.`}`,
    ...tools.flatMap(toolSection),
  ]);
  return [
    "<!-- deno-fmt-ignore-file -->\n<!-- Written by `deno task docs` from the declarations in tools/. -->",
    "# Tool reference",
    "Every argument is also a `--kebab-case` flag. Required arguments are in bold.",
    ...sections,
  ].join("\n\n") + "\n";
}

function toolSection(tool: AnyTool): string[] {
  const { properties, required = [] } = schemaOf(tool.input);
  const rows = Object.entries(properties).map(([name, schema]) => {
    const shown = required.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
    return `| ${shown} | ${typeOf(schema)} | ${explain(schema).replaceAll("|", "\\|")} |`;
  });
  return [
    `### ${tool.name}`,
    tool.description,
    `\`toolbox ${usageOf(tool)}\`. ${EFFECTS[tool.effect]}.${tool.healthy ? " Takes `--check`." : ""}`,
    ...rows.length ? [["| Argument | Type | Notes |", "| --- | --- | --- |", ...rows].join("\n")] : [],
  ];
}

function typeOf({ type, items, path, anyOf }: Schema): string {
  if (items) return `list of ${typeOf(items)}`;
  return path ? "path" : type ?? anyOf?.map(typeOf).join(" or ") ?? "any";
}
