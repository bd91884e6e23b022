import { shorten } from "#base/format.ts";
import { type Context, defineTool, pageOf, paging, type View } from "#sdk";
import { withNotice } from "#engines/search/notice.ts";
import type { Reference } from "./entity.ts";
import { needs, type Settings, withNotes, words } from "./settings.ts";

const MAX_LIST_CHARS = 1_500;

export const getEntity = defineTool({
  name: "get_entity",
  description: "Who or what is X? Its note's properties, summary and links, or else where the user's notes mention it.",
  effect: "reads",
  input: { name: words, ...paging(20) },
  positional: ["name..."],
  paged: "backlinks",
  needs,
  run: (input, context: Context<Settings>) =>
    withNotes(context, (notes, { entityCalled, referenceAt }) => {
      const entity = entityCalled(input.name, notes);
      const { items, ...page } = pageOf(entity.backlinks, input);
      return { ...entity, backlinks: items.map((place) => referenceAt(place, notes)), ...page };
    }),
  render: (data, { offset }, view) => {
    const links = [...data.links.map(({ title }) => title), ...data.unresolved.map((name) => `${name} (no note)`)];
    const properties = Object.entries(data.properties).map(([key, value]) => [key, textOf(value)]);
    const about = [
      ...properties.map(([key, text]) => text && `${key}: ${shorten(text, MAX_LIST_CHARS)}`),
      data.summary,
      links.length > 0 && `Links to: ${shorten(links.join(", "), MAX_LIST_CHARS)}`,
      ...listed("Mentioned in", data.mentions, view),
    ];
    return withNotice([
      `${data.title} (${data.path ? view.path(data.path) : "no note"})`,
      ...offset ? [] : about,
      ...listed(`Linked from ${data.total}`, data.backlinks, view),
    ], data);
  },
});

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  return value && typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
}

function listed(heading: string, references: Reference[], view: View): string[] {
  const lines = references.map(({ path, line, snippet }) => `  ${view.path(path)}:${line} ${snippet}`);
  return lines.length ? [`${heading}:`, ...lines] : [];
}
