import type { Document } from "../../model.ts";
import { isPageSize } from "../../paper.ts";
import { eachSide, type PageStyle } from "../../style.ts";
import { aroundBody } from "../parsing/paragraphs.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { RtfFile } from "./file.ts";
import { blocksOfStory, TWIPS } from "./story.ts";
import { type Group, groupsIn, valueIn } from "./syntax.ts";

const USUAL_MARGIN = 1440;

/** Reads an RTF document, with its headers and footers. Its notes are gathered at the end. */
export function readRtf(source: Source, options: ReadOptions): Document {
  const file = new RtfFile(source, options);
  const { root } = file;
  const body = blocksOfStory(root, file, file.paper);
  const blocks = aroundBody(body, file.running, options).concat(file.notes);
  return {
    title: file.characters.plainText(groupsIn(groupsIn(root, "info")[0], "title")[0]).trim() || undefined,
    sections: [{ kind: "flow", number: 1, blocks, hidden: file.hidden.all, style: pageStyleOf(root) }],
    warnings: [...file.warnings],
  };
}

function pageStyleOf(root: Group): PageStyle {
  const [width, height] = ["paperw", "paperh"].map((word) => (valueIn(root, word) ?? 0) / TWIPS);
  return {
    size: isPageSize({ width, height }) ? { width, height } : undefined,
    margin: eachSide((side) => Math.abs(valueIn(root, `marg${side[0]}`) ?? USUAL_MARGIN) / TWIPS),
  };
}
