import type { PDFObject } from "mupdf";
import { entriesOf, oneOrMany, withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { contentOf } from "../resources.ts";

/** PDF operators in points from the top left of the page as a viewer shows it, and the resources that they name. */
export interface Overlay {
  drawing: string;
  resources: Record<string, Record<string, PDFObject>>;
}

/** Draws on top of a page, counted from 0, however it is rotated or cropped. What the page drew stays as it is. */
export function drawOver({ mupdf, document }: OpenPdf, index: number, { drawing, resources }: Overlay): void {
  const page = document.findPage(index);
  const toUser = mupdf.Matrix.invert(withPage(document, index, (loaded) => loaded.getTransform()));
  // Resources may be shared with other pages, and are small.
  const own = page.getInheritable("Resources");
  const added = Object.entries(resources).map(([kind, named]) => [
    kind,
    { ...Object.fromEntries(entriesOf(own.get(kind))), ...named },
  ]);
  page.put("Resources", Object.fromEntries([...entriesOf(own), ...added]));
  const layer = `q ${toUser.map((value) => value.toFixed(5)).join(" ")} cm ${drawing} Q`;
  // A page need not leave the state as it found it, so its content is enclosed, and closed as often as it takes.
  const operators = contentOf(page).match(/(?<!\S)[qQ](?!\S)/g) ?? [];
  const open = Math.max(operators.reduce((depth, operator) => depth + (operator === "q" ? 1 : -1), 0), 0);
  const [before, after] = ["q\n", `\n${"Q ".repeat(open + 1)}${layer}`].map((part) => document.addStream(part, {}));
  page.put("Contents", [before, ...oneOrMany(page.get("Contents")), after]);
}
