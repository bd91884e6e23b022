import type { Element } from "domhandler";
import type { Part } from "../office/package.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import type { Slide } from "./text.ts";

function placeholderOf(shape: Element): Record<string, string> | undefined {
  return childOf(childrenOf(shape)[0], "nvPr", "ph")?.attribs;
}

/** What a placeholder is for: "title", "body", or a type such as "ftr". Any other shape has no role. */
export function roleOf(shape: Element): string | undefined {
  const placeholder = placeholderOf(shape);
  if (!placeholder) return undefined;
  const { type = "body" } = placeholder;
  if (/^(title|ctrTitle)$/.test(type)) return "title";
  return /^(dt|ftr|hdr|sldNum|sldImg)$/.test(type) ? type : "body";
}

/** The placeholders in the layout and the master that a shape takes its place and look from. */
export function patternsOf(shape: Element, { layout, master }: Slide): Element[] {
  const role = roleOf(shape);
  if (!role) return [];
  const alike = (part: Part | undefined): Element[] =>
    childrenOf(childOf(part?.root, "cSld", "spTree")).filter((other) => roleOf(other) === role);
  const candidates = alike(layout);
  const inLayout = candidates.find((other) => placeholderOf(other)?.idx === placeholderOf(shape)?.idx) ?? candidates[0];
  return [inLayout, alike(master)[0]].filter((pattern) => pattern !== undefined);
}
