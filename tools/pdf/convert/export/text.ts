import { type Block, blockText } from "../../../../lib/engines/document/read/pdf/text/blocks.ts";
import { toMarkdown } from "../../../../lib/engines/document/write/markdown.ts";
import { flowOf } from "./flow.ts";
import type { Job, Written } from "./job.ts";

/** Writes the pages as one Markdown text. */
export async function writeMarkdown(job: Job): Promise<Written> {
  return job.publish(`${toMarkdown(await withText(job))}\n`);
}

/** Writes the pages as plain text, with tabs between a table's cells. */
export async function writeText(job: Job): Promise<Written> {
  const blocks = await withText(job);
  const parts = blocks.map((block, index) => {
    const staysInList = block.kind === "list_item" && blocks[index + 1]?.kind === "list_item";
    return plain(block) + (staysInList || index + 1 === blocks.length ? "\n" : "\n\n");
  });
  return job.publish(parts.join(""));
}

async function withText(job: Job): Promise<Block[]> {
  const blocks = flowOf(await job.read()).filter((block) => block.kind === "table" || block.text);
  if (blocks.length === 0) job.warnings.push("No text was found. Export as png to get the pictures.");
  return blocks;
}

function plain(block: Block): string {
  return block.kind === "list_item" ? `${"    ".repeat(block.depth)}${block.marker} ${block.text}` : blockText(block);
}
