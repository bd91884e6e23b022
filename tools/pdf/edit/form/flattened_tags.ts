import type { PDFDocument, PDFObject } from "mupdf";
import {
  binaryBytes,
  catalogOf,
  entriesOf,
  oneOrMany,
  pageObjects,
  streamText,
  treeEntries,
  walk,
} from "#engines/pdf/objects.ts";
import { contentOf } from "../resources.ts";
import { kindOf } from "./widgets.ts";

/** How MuPDF draws a flattened widget, whose object number is in the name. */
const DRAWN_WIDGET = /\/Annot(\d+) Do/g;
/** The roles of the PrintField attribute, which describes a field that is no longer interactive. */
const ROLES = { text: "tv", choice: "tv", signature: "tv", checkbox: "cb", radio: "rb", button: "pb" };

/** A widget's tag, and the place in it of the reference to the widget. */
interface TaggedWidget {
  widget: PDFObject;
  tag: PDFObject;
  position: number;
}

/** After flattening, points each field's accessibility tag at its drawn value, so that a screen reader still finds it. */
export function retagFlattenedFields(document: PDFDocument): void {
  const root = catalogOf(document).get("StructTreeRoot");
  const widgets = taggedWidgets(root);
  if (widgets.size === 0) return;
  const parents = new Map(treeEntries(root.get("ParentTree"), "Nums").map(([key, tags]) => [key.asNumber(), tags]));
  let nextKey = [...parents.keys()].reduce((largest, key) => Math.max(largest, key), -1) + 1;
  for (const page of pageObjects(document)) {
    const drawings = oneOrMany(page.get("Contents")).at(-1);
    const before = drawings ? streamText(drawings) : "";
    let mcid: number | undefined;
    const after = before.replace(DRAWN_WIDGET, (drawing, number) => {
      const tagged = widgets.get(Number(number));
      if (!tagged) return drawing;
      mcid = mcid === undefined ? firstFreeMcid(page) : mcid + 1;
      if (!page.get("StructParents").isInteger()) page.put("StructParents", nextKey++);
      const key = page.get("StructParents").asNumber();
      if (!parents.get(key)?.isArray()) parents.set(key, document.addObject([]));
      const tags = parents.get(key)!;
      while (tags.length < mcid) tags.push(null);
      tags.put(mcid, tagged.tag);
      if (tagged.widget.get("StructParent").isInteger()) parents.delete(tagged.widget.get("StructParent").asNumber());
      retag(tagged, { Type: "MCR", Pg: page, MCID: mcid });
      return `/Form <</MCID ${mcid}>> BDC ${drawing} EMC`;
    });
    if (after !== before) drawings!.writeStream(binaryBytes(after));
  }
  root.put("ParentTree", document.addObject({ Nums: [...parents].sort(([a], [b]) => a - b).flat() }));
  root.put("ParentTreeNextKey", nextKey);
}

/** By the widget's object number. */
function taggedWidgets(root: PDFObject): Map<number, TaggedWidget> {
  const widgets = new Map<number, TaggedWidget>();
  walk([root], (tag) => {
    const kids = oneOrMany(tag.get("K"));
    kids.forEach((kid, position) => {
      const widget = kid.get("Obj");
      if (widget.get("Subtype").asName() === "Widget") widgets.set(widget.asIndirect(), { widget, tag, position });
    });
    return kids.filter((kid) => kid.isDictionary());
  });
  return widgets;
}

/** An identifier that neither the page's content nor its named property lists use. */
function firstFreeMcid(page: PDFObject): number {
  const properties = entriesOf(page.getInheritable("Resources").get("Properties"));
  const named = properties.map(([, list]) => list.get("MCID").asNumber());
  const inline = Array.from(contentOf(page).matchAll(/\/MCID\s+(\d{1,5})\b/g), ([, mcid]) => Number(mcid));
  return [...named, ...inline].reduce((largest, mcid) => Math.max(largest, mcid), -1) + 1;
}

function retag({ widget, tag, position }: TaggedWidget, content: object): void {
  tag.put("K", oneOrMany(tag.get("K")).map((kid, index) => index === position ? content : kid));
  const Role = ROLES[kindOf(widget)];
  const label = widget.getInheritable("TU");
  const isOn = !["", "Off"].includes(widget.get("AS").asName());
  const state = Role === "cb" || Role === "rb" ? { checked: isOn ? "on" : "off" } : {};
  const field = { O: "PrintField", Role, ...state, ...label.isString() && { Desc: label } };
  tag.put("A", [...oneOrMany(tag.get("A")), field]);
}
