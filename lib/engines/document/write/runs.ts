import type { Heading, ListItem, Paragraph, Run } from "../model.ts";

/** A block's runs, after the bullet or number that it is shown with. */
export function markedRuns(block: Heading | ListItem | Paragraph): Run[] {
  return "marker" in block && block.marker ? [{ text: `${block.marker} ` }, ...block.runs] : block.runs;
}

/** Runs for a heading or a header cell, which is bold anyway. */
export function notBold(runs: Run[]): Run[] {
  return runs.map((run) => ({ ...run, bold: false }));
}
