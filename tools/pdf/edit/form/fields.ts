import type { PDFDocument, PDFObject } from "mupdf";
import { ToolError } from "#base/errors.ts";
import { catalogOf, itemsOf, walk } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";

/** Every node of a form's tree of fields. */
function fieldNodes(document: PDFDocument): PDFObject[] {
  const nodes: PDFObject[] = [];
  walk(itemsOf(catalogOf(document).get("AcroForm", "Fields")), (node) => {
    nodes.push(node);
    return itemsOf(node.get("Kids"));
  });
  return nodes;
}

/** Refuses a form whose pages exist only as XFA. */
export function refuseDynamicXfa({ document, path }: OpenPdf): void {
  const catalog = catalogOf(document);
  if (catalog.get("AcroForm", "XFA").isNull()) return;
  if (catalog.get("NeedsRendering").asBoolean() || catalog.get("AcroForm", "Fields").length === 0) {
    const happened = `${path} is an XFA form, whose pages and fields only Adobe Reader can draw`;
    throw new ToolError("invalid_input", happened, "Fill it there, and print it to a PDF for other work");
  }
}

/** Drops the XFA twin of a form, which an edit would leave stale, and refuses a form that is XFA alone. */
export function dropXfa(pdf: OpenPdf): string[] {
  refuseDynamicXfa(pdf);
  const form = catalogOf(pdf.document).get("AcroForm");
  if (form.get("XFA").isNull()) return [];
  form.delete("XFA");
  return [`The XFA copy of the form in ${pdf.path} was dropped, with its scripts; its ordinary fields remain.`];
}

/** Removes the signatures that a rewrite would break, so that no viewer calls the copy forged. */
export function dropSignatures({ document, path }: OpenPdf): string[] {
  const catalog = catalogOf(document);
  const signed = fieldNodes(document).filter((field) =>
    field.getInheritable("FT").asName() === "Sig" && field.get("V").isDictionary()
  );
  const certified = !catalog.get("Perms", "DocMDP").isNull();
  for (const field of signed) field.delete("V");
  catalog.delete("Perms");
  if (signed.length === 0 && !certified) return [];
  catalog.delete("DSS");
  if (catalog.get("AcroForm").isDictionary()) catalog.get("AcroForm").delete("SigFlags");
  return [`${path} is signed, and the signature is lost in the new file.`];
}
