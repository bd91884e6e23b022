import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { plural, shorten } from "#base/format.ts";
import { suggest } from "#base/nearest.ts";
import { defineTool, pageOf, paging, textOrNumber } from "#sdk";
import type { Grafana } from "./api.ts";
import type { Dashboard, Panel } from "./dashboard.ts";

const LISTED_CHARS = 400;

export const grafanaDashboard = defineTool({
  name: "grafana_dashboard",
  description: "A Grafana dashboard's variables, rows, panels with their queries, and latest annotations.",
  effect: "reads",
  input: {
    uid: z.string().min(1),
    panel: textOrNumber.optional().describe("An id or title, for it in full"),
    ...paging(100),
  },
  positional: ["uid"],
  paged: "panels",
  async run({ uid, panel, ...page }, grafana: Grafana) {
    const { readDashboard } = await import("./dashboard.ts");
    // People paste the dashboard's address.
    const dashboard = await readDashboard(/\/d(?:-solo)?\/([^/?]+)/.exec(uid)?.[1] ?? uid, grafana);
    const { items, ...rest } = pageOf(panel ? chosen(dashboard.panels, panel) : dashboard.panels, page);
    return { ...dashboard, panels: items, ...rest };
  },
  render: (dashboard, { panel, offset }) =>
    [
      `${dashboard.folder ? `${dashboard.folder} / ` : ""}${dashboard.title}: ${plural(dashboard.total, "panel")}` +
      (dashboard.time ? `, ${dashboard.time.from} to ${dashboard.time.to}` : ""),
      ...offset ? [] : preamble(dashboard),
      ...dashboard.panels.flatMap((one, at, all) => [
        ...one.row && one.row !== all[at - 1]?.row ? [`Row: ${one.row}`] : [],
        describe(one, Boolean(panel)),
      ]),
    ].join("\n"),
});

function chosen(panels: Panel[], typed: string): Panel[] {
  const byId = panels.filter(({ id }) => String(id) === typed);
  const found = byId.length ? byId : panels.filter(({ title }) => title.toLowerCase().includes(typed.toLowerCase()));
  if (found.length) return found;
  throw new ToolError(
    "not_found",
    `The dashboard has no panel "${typed}"`,
    suggest(typed, panels.map(({ title }) => title)),
  );
}

function brief(text: string): string {
  return shorten(text.replace(/\s+/g, " ").trim(), LISTED_CHARS);
}

function preamble({ variables, annotations }: Dashboard): string[] {
  return [
    ...variables.map(({ name, type, value, query }) =>
      `$${name} = ${brief(value)} (${type}${query ? `: ${brief(query)}` : ""})`
    ),
    ...annotations.map(({ time, text }) => `Annotation at ${time}: ${brief(text)}`),
  ];
}

function describe({ id, title, type, unit, description, queries }: Panel, inFull: boolean): string {
  const about = inFull && description ? `: ${description}` : "";
  return [
    `#${id ?? "?"} ${title} (${[type, unit].filter(Boolean).join(", ")})${about}`,
    ...queries.map(({ datasource, expr, hidden }) =>
      `${datasource}${hidden ? " (hidden)" : ""}: ${inFull ? expr : brief(expr)}`
    ),
  ].join("\n  ");
}
