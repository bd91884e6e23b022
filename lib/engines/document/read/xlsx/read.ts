import { ToolError } from "#base/errors.ts";
import { A4, landscape, paperNamed } from "../../paper.ts";
import { measureBlocks } from "../../typeset/blocks.ts";
import { allSides, type Block, BODY_TEXT, plainParagraph, type Section } from "../../typeset/boxes.ts";
import { HEADER_TEXT, TABLE_MARGIN } from "../../typeset/data_table.ts";
import { graphicsIn } from "../office/graphics.ts";
import { damaged, EMU, numberIn, type OfficeFile, type Part } from "../office/package.ts";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { Cells, type Range, rangeOf } from "./cells.ts";
import { sheetTable } from "./sheet.ts";

/** Reads each visible sheet of a workbook under its name, as wide as the page at most, with its pictures below it. */
export async function readWorkbook(file: OfficeFile): Promise<Section[]> {
  const { main, draft } = file;
  const cells = new Cells(main);
  const names = childrenOf(childOf(main.root, "definedNames"));
  const sections: Section[] = [];
  for (const [index, entry] of childrenOf(childOf(main.root, "sheets")).entries()) {
    const { name: title = "", state } = entry.attribs;
    if (/hidden/i.test(state)) continue;
    const sheet = main.follow(entry);
    if (!sheet?.root) throw damaged(file.name, `the sheet ${title} is missing`);
    const named = (name: string, pattern: RegExp): Range | undefined => {
      const found = names.find(({ attribs }) =>
        attribs.name === `_xlnm.${name}` && Number(attribs.localSheetId) === index
      );
      const reference = pattern.exec(textOf(found))?.[1];
      return reference ? rangeOf(reference) : undefined;
    };
    const printing = {
      area: named("Print_Area", /^[^!]*!([$\w:]+)$/),
      titles: named("Print_Titles", /!(\$\d+:\$\d+)/),
    };
    const table = sheetTable(sheet, cells, printing);
    const blocks = [...table ? [table] : [], ...await drawingsOf(sheet)];
    if (blocks.length === 0) continue;
    const { orientation, paperSize } = childOf(sheet.root, "pageSetup")?.attribs ?? {};
    const paper = paperSize === "1" ? paperNamed("letter")! : A4;
    const isWide = orientation === "landscape" ||
      (table && measureBlocks([table], draft.fonts).most > 1.2 * paper.width);
    const heading = plainParagraph(title, { ...HEADER_TEXT, size: 14 }, {
      frame: { margin: [0, 0, 8, 0], bookmark: { level: 1, title } },
    });
    sections.push({
      size: draft.paper ?? (isWide ? landscape(paper) : paper),
      margin: allSides(TABLE_MARGIN),
      blocks: [heading, ...blocks],
    });
  }
  if (sections.length === 0) {
    throw new ToolError("invalid_input", `${file.name} has no visible cell with a value`, "Check the file");
  }
  return sections;
}

async function drawingsOf(sheet: Part): Promise<Block[]> {
  const drawing = sheet.related("drawing");
  if (!drawing) return [];
  await sheet.file.loadPictures(drawing);
  return childrenOf(drawing.root).map((anchor): Block => {
    const width = findAll(anchor, "ext").map((extent) => (numberIn(extent, "cx") ?? 0) / EMU).find((points) =>
      points > 0
    );
    const pictures = findAll(anchor, "blip").flatMap((blip) => drawing.picture(blip) ?? [])
      .map((source) =>
        plainParagraph("", BODY_TEXT, { inlines: [{ text: "", style: BODY_TEXT, picture: { source, width } }] })
      );
    const texts = findAll(anchor, "p").map((paragraph) =>
      plainParagraph(findAll(paragraph, "t").map(textOf).join(""), BODY_TEXT)
    );
    return {
      kind: "group",
      frame: { margin: [12, 0, 0, 0] },
      children: [...pictures, ...texts, ...graphicsIn(anchor, drawing)],
    };
  });
}
