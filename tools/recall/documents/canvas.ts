// Obsidian's canvases, in the JSON Canvas format: cards, groups that lie around them, and labelled edges.

import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { ParsedDocument, ParsedPart } from "#sdk";

/** A card, a group or an edge. Any field may be missing, or of another type, in a file that was edited by hand. */
type Item = Record<string, unknown>;

const CARD_NAME_CHARS = 40;

/** A canvas as one part for each labelled group, and one for the rest. */
export function parseCanvas(name: string, bytes: Uint8Array): ParsedDocument {
  const { nodes, edges } = itemsOf(name, new TextDecoder().decode(bytes));
  const area = ({ width, height }: Item): number => Number(width) * Number(height);
  const groups = nodes.filter(({ type, label }) => type === "group" && textOf(label)).sort((a, b) => area(a) - area(b));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const nameOf = (id: unknown): string => shorten(contentOf(byId.get(id) ?? {}).split("\n")[0], CARD_NAME_CHARS);

  const texts = new Map<Item | undefined, string[]>([undefined, ...groups].map((group) => [group, []]));
  const add = (node: Item | undefined, text: string): void => {
    if (text) texts.get(groups.find((group) => node && contains(group, node)))!.push(text);
  };
  for (const group of groups) texts.get(group)!.push(`# ${contentOf(group)}`);
  for (const node of nodes) if (node.type !== "group") add(node, contentOf(node));
  for (const { fromNode, toNode, label } of edges) {
    if (textOf(label)) add(byId.get(fromNode), `${nameOf(fromNode)} → ${label} → ${nameOf(toNode)}`);
  }
  const parts = [...texts].map(([group, cards]): ParsedPart => (
    { kind: "flow", number: 1, place: "", heading: group && contentOf(group), markdown: cards.join("\n\n") }
  ));
  return { format: "canvas", sectionCount: 1, parts, warnings: [], hasMore: false };
}

function itemsOf(name: string, json: string): { nodes: Item[]; edges: Item[] } {
  const objectsIn = (list: unknown): Item[] => Array.isArray(list) ? list.filter((item) => item instanceof Object) : [];
  try {
    // Obsidian leaves a new canvas empty.
    const { nodes, edges } = JSON.parse(json.trim() || "{}");
    return { nodes: objectsIn(nodes), edges: objectsIn(edges) };
  } catch {
    throw new ToolError("invalid_input", `${name} is damaged: it is not a JSON object`, "Save it again");
  }
}

function contentOf({ text, file, url, label }: Item): string {
  return textOf(text) || textOf(file) || textOf(url) || textOf(label);
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}

/** Whether the middle of a node lies in a group. */
function contains(group: Item, node: Item): boolean {
  return [["x", "width"], ["y", "height"]].every(([start, size]) => {
    const offset = Number(node[start]) + Number(node[size]) / 2 - Number(group[start]);
    return offset >= 0 && offset <= Number(group[size]);
  });
}
