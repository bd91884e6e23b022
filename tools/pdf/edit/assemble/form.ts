import type { PDFDocument, PDFObject } from "mupdf";
import { catalogOf, entriesOf, itemsOf, MAX_DEPTH } from "#engines/pdf/objects.ts";
import type { Copier } from "./copier.ts";
import { UniqueNames } from "./unique_names.ts";

/** A field that had the name of one in an earlier file, and would have shared its value. */
export interface RenamedField {
  path: string;
  from: string;
  to: string;
}

/** The form of a document that is put together from others. */
export class JoinedForm {
  readonly renamed: RenamedField[] = [];
  #names = new UniqueNames();

  constructor(private target: PDFDocument) {}

  /** Adds the fields whose widgets were copied. */
  add(copier: Copier): void {
    const roots = rebuildTree(copier.widgets);
    if (roots.length === 0) return;
    const from = copier.source.catalog.get("AcroForm");
    const form = this.#form();
    const named = topNamed(roots, 0);
    const names = this.#names.claim(named.map((field) => field.get("T").asString()));
    for (const [from, to] of names) if (from !== to) this.renamed.push({ path: copier.source.pdf.path, from, to });
    for (const field of named) field.put("T", this.target.newString(names.get(field.get("T").asString())!));
    for (const root of roots) {
      form.get("Fields").push(root);
      // Each source has its own defaults.
      for (const key of ["DA", "Q"]) {
        if (root.get(key).isNull() && !from.get(key).isNull()) root.put(key, copier.graft(from.get(key)));
      }
    }
    for (const [name, font] of entriesOf(from.get("DR", "Font"))) {
      if (form.get("DR", "Font", name).isNull()) form.get("DR", "Font").put(name, copier.graft(font));
    }
    for (const calculated of itemsOf(from.get("CO")).flatMap((field) => copier.copyOf(field) ?? [])) {
      (form.get("CO").isNull() ? form.put("CO", []) : form.get("CO")).push(calculated);
    }
    if (from.get("NeedAppearances").asBoolean()) form.put("NeedAppearances", true);
  }

  #form(): PDFObject {
    const catalog = catalogOf(this.target);
    if (catalog.get("AcroForm").isNull()) {
      catalog.put("AcroForm", this.target.addObject({ Fields: [], DR: { Font: {} } }));
    }
    return catalog.get("AcroForm");
  }
}

/** Lists each widget and field among its parent's kids, and returns those that have no parent. */
function rebuildTree(widgets: PDFObject[]): PDFObject[] {
  const roots: PDFObject[] = [];
  const listed = new Set<number>();
  for (let node of widgets) {
    while (!listed.has(node.asIndirect())) {
      listed.add(node.asIndirect());
      const parent = node.get("Parent");
      if (!parent.isIndirect() || !parent.isDictionary()) {
        roots.push(node);
        break;
      }
      (parent.get("Kids").isNull() ? parent.put("Kids", []) : parent.get("Kids")).push(node);
      node = parent;
    }
  }
  return roots;
}

/** The fields that give full names their first part. */
function topNamed(fields: PDFObject[], depth: number): PDFObject[] {
  if (depth > MAX_DEPTH) return [];
  return fields.flatMap((field) =>
    field.get("T").isString() ? [field] : topNamed(itemsOf(field.get("Kids")), depth + 1)
  );
}
