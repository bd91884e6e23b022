import { type Document, type Element, isTag } from "domhandler";
import { DomUtils, parseDocument } from "htmlparser2";
import type { PDFDocument } from "mupdf";
import { decodeText } from "#base/text.ts";
import { catalogOf, takeBytes } from "#engines/pdf/objects.ts";
import type { Copier } from "./copier.ts";

// Each pattern matches a property's namespace followed by its name.
const STANDARDS = {
  "PDF/A": /aiim\.org\/pdfa\/ns\/id\/(part|conformance|amd|rev)$/,
  "PDF/UA": /aiim\.org\/pdfua\/ns\/id\/(part|amd|rev)$/,
  "PDF/X": /\/GTS_PDFX(Version|Conformance)$/,
};
const PAGE_COUNT = /xap\/1\.0\/t\/pg\/NPages$/;
/** Previews and lists of what was placed on the pages, which may show pages that were left out. */
const PAGE_CONTENT = /xap\/1\.0\/(Thumbnails|PageInfo|mm\/(Manifest|Ingredients|Pantry))$|photoshop\/1\.0\/TextLayers$/;
/** These describe an attached electronic invoice. */
const INVOICE = /^urn:(factur-x|zugferd|ferd):/;

const XML = { xmlMode: true, decodeEntities: false };

interface Property {
  name: string;
  value: string;
  remove(): void;
}

/** The XMP metadata of a document that is put together from others: the first one's, less what no longer holds. */
export class JoinedXmp {
  #packet?: Document;
  #stale: RegExp[] = [];
  /** For each standard, the version that each source claims to conform to. It is empty where one claims none. */
  #claims = new Map(Object.keys(STANDARDS).map((standard) => [standard, new Set<string>()]));
  #sourceCount = 0;

  constructor(private target: PDFDocument) {}

  /** The standards that the first file conforms to and the result does not, since another file does not. */
  get lostStandards(): string[] {
    return [...this.#claims].filter(([, [first, ...others]]) => first && others.length > 0).map(([name]) => name);
  }

  /** Takes note of a source. */
  add({ source, hasAllPages }: Copier): void {
    const stream = source.catalog.get("Metadata");
    const packet = stream.isStream() ? parseDocument(decodeText(takeBytes(stream.readStream())), XML) : undefined;
    const properties = packet ? propertiesOf(packet) : [];
    for (const [standard, pattern] of Object.entries(STANDARDS)) {
      const values = properties.filter(({ name }) => pattern.test(name)).map(({ value }) => value);
      this.#claims.get(standard)!.add(values.sort().join());
    }
    if (this.#sourceCount++ === 0) this.#packet = packet;
    else this.#stale = [PAGE_COUNT];
    if (!hasAllPages) this.#stale = [PAGE_COUNT, PAGE_CONTENT, INVOICE];
  }

  /** Writes the metadata, if the first source had any. */
  finish(): void {
    if (!this.#packet) return;
    const stale = [...this.#stale, ...this.lostStandards.map((name) => STANDARDS[name as keyof typeof STANDARDS])];
    for (const { name, remove } of propertiesOf(this.#packet)) {
      if (stale.some((pattern) => pattern.test(name))) remove();
    }
    const xml = new TextEncoder().encode(DomUtils.getOuterHTML(this.#packet, XML));
    catalogOf(this.target).put("Metadata", this.target.addStream(xml, { Type: "Metadata", Subtype: "XML" }));
  }
}

/** A property is a child or an attribute of one of the descriptions directly under `rdf:RDF`. */
function propertiesOf(packet: Document): Property[] {
  const rdf = DomUtils.findOne(({ name }) => name.endsWith(":RDF"), packet.children);
  return (rdf?.children ?? []).filter(isTag).flatMap((description) => [
    ...Object.entries(description.attribs).map(([key, value]) => (
      { name: expandedName(key, description), value, remove: () => delete description.attribs[key] }
    )),
    ...description.children.filter(isTag).map((element) => ({
      name: expandedName(element.name, element),
      value: DomUtils.textContent(element).trim(),
      remove: () => DomUtils.removeElement(element),
    })),
  ]);
}

/** A name with its namespace in place of its prefix, which each writer may choose. */
function expandedName(name: string, scope: Element): string {
  const [prefix, local] = name.split(":");
  for (let node: Element["parent"] = scope; node && isTag(node); node = node.parent) {
    const namespace = node.attribs[`xmlns:${prefix}`];
    if (namespace) return namespace + local;
  }
  return name;
}
