// A template that is put into a note with properties leaves a second block of them.

import { type FrontMatter, keyOn, readFrontMatter, textsIn } from "#engines/markdown/front_matter.ts";
import type { Outline } from "#engines/markdown/outline.ts";

/** How far down a note a block may start. */
const HEAD_LINES = 60;

/** A note's front matter, with a block that directly follows it. The first wins a key, but tags and aliases add up. */
export function frontMatterOf(lines: string[]): FrontMatter {
  const first = readFrontMatter(lines);
  const second = first.lineCount ? blockAt(lines, first.lineCount) : undefined;
  if (!second) return first;
  const properties = { ...second.properties, ...first.properties };
  for (const [key, later] of Object.entries(second.properties)) {
    const earlier = first.properties[key];
    if (earlier === null) properties[key] = later;
    else if (earlier && /^tags?$/i.test(key)) properties[key] = [earlier, later].flatMap(tagsIn);
    else if (earlier && /^alias(es)?$/i.test(key)) properties[key] = [earlier, later].flatMap(textsIn);
  }
  return { ...first, properties, lineCount: first.lineCount + second.lineCount };
}

/** The tags in blocks further down, such as below the title. A block in code is an example, and has no prose. */
export function strayTags(lines: string[], { prose }: Outline): string[] {
  return lines.slice(0, HEAD_LINES).flatMap((line, index) => {
    const block = line.trimEnd() === "---" && keyOn(prose[index + 1] ?? "") ? blockAt(lines, index) : undefined;
    return Object.entries(block?.properties ?? {}).flatMap(([key, value]) => /^tags?$/i.test(key) ? tagsIn(value) : []);
  });
}

/** Prose between two rules can pass for YAML, so every line must look like a property, and the first key be lower case. */
function blockAt(lines: string[], start: number): FrontMatter | undefined {
  const block = readFrontMatter(lines.slice(start, start + HEAD_LINES));
  const inner = lines.slice(start, start + block.lineCount).filter((line) => line.trim()).slice(1, -1);
  const isProperties = inner.every((line) => keyOn(line) || /^(\s|- )/.test(line)) &&
    /^(\p{Ll}|Tags?:)/u.test(inner[0] ?? "");
  return isProperties && !block.problem ? block : undefined;
}

function tagsIn(value: unknown): string[] {
  return textsIn(value).flatMap((tags) => tags.split(Array.isArray(value) ? "," : /[,\s]+/));
}
