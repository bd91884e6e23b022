import type { PDFDocument, PDFObject } from "mupdf";
import type { Mupdf } from "#engines/mupdf.ts";
import { catalogOf, itemsOf, treeEntries } from "#engines/pdf/objects.ts";
import { type OutlineItem, writeOutline } from "#engines/pdf/outline.ts";
import { Copier } from "./copier.ts";
import { JoinedForm } from "./form.ts";
import { copyBookmarks } from "./outline.ts";
import type { Source } from "./source.ts";
import { JoinedTags } from "./tags/joined_tags.ts";
import { UniqueNames } from "./unique_names.ts";
import { JoinedXmp } from "./xmp.ts";

/** As MuPDF numbers versions. A new document is PDF 1.7, whose tags have no namespaces. */
const PDF_2 = 20;

/** What to take from a source. `pages` count from 0, and `title` puts its bookmarks under a new one. */
export interface Taking {
  pages: number[];
  rotate?: number;
  title?: string;
  attachments: boolean;
}

/** A new document, made of the pages of others with their links, bookmarks, notes, fields, labels, layers and tags. */
export class Assembly implements Disposable {
  readonly form: JoinedForm;
  readonly tags: JoinedTags;
  readonly xmp: JoinedXmp;
  pageCount = 0;
  droppedLinks = 0;
  #document: PDFDocument;
  #catalog: PDFObject;
  #outline: OutlineItem[] = [];
  #labels: (number | object)[] = [];
  #labelled = false;
  #attachments = new Map<string, PDFObject>();
  #attachmentNames = new UniqueNames();

  constructor(mupdf: Mupdf) {
    this.#document = new mupdf.PDFDocument();
    this.#catalog = catalogOf(this.#document);
    this.form = new JoinedForm(this.#document);
    this.tags = new JoinedTags(this.#document);
    this.xmp = new JoinedXmp(this.#document);
  }

  /** Appends pages. The source may be closed afterwards. */
  add(source: Source, { pages, rotate, title, attachments }: Taking): void {
    using copier = new Copier(source, this.#document, pages);
    if (this.pageCount === 0) this.#describeLike(copier);
    this.#addLabels(copier);
    const tree = this.#catalog.get("Pages");
    for (const page of copier.pages.values()) {
      page.put("Parent", tree);
      if (rotate) page.put("Rotate", ((page.get("Rotate").asNumber() + rotate) % 360 + 360) % 360);
      tree.get("Kids").push(page);
    }
    tree.put("Count", this.pageCount += pages.length);
    const children = copyBookmarks(source.bookmarks, copier, this.#document);
    const heading = (text: string): PDFObject =>
      this.#document.addObject({ Title: this.#document.newString(text), Dest: [copier.pages.get(pages[0]), "Fit"] });
    this.#outline = this.#outline.concat(title ? { entry: heading(title), open: false, children } : children);
    this.form.add(copier);
    this.tags.add(copier);
    this.xmp.add(copier);
    if (source.pdf.document.getVersion() >= PDF_2) this.#catalog.put("Version", "2.0");
    this.#addLayers(copier);
    if (attachments) this.#addAttachments(copier);
    this.droppedLinks += copier.droppedLinks;
  }

  /** The finished document, which lives as long as this does. */
  finish(): PDFDocument {
    writeOutline(this.#document, this.#outline);
    this.tags.finish();
    this.xmp.finish();
    if (this.#labelled) this.#catalog.put("PageLabels", { Nums: this.#labels });
    if (this.#attachments.size > 0) {
      const names = [...this.#attachments.keys()].sort();
      const pairs = names.flatMap((name) => [this.#document.newString(name), this.#attachments.get(name)]);
      this.#catalog.put("Names", { EmbeddedFiles: { Names: pairs } });
    }
    return this.#document;
  }

  [Symbol.dispose](): void {
    this.#document.destroy();
  }

  #describeLike(copier: Copier): void {
    const { catalog, pdf } = copier.source;
    for (const key of ["Lang", "ViewerPreferences", "PageLayout", "PageMode", "OutputIntents"]) {
      if (!catalog.get(key).isNull()) this.#catalog.put(key, copier.copy(catalog.get(key)));
    }
    const info = pdf.document.getTrailer().get("Info");
    if (info.isIndirect() && info.isDictionary()) this.#document.getTrailer().put("Info", copier.copy(info));
    // PDF/A requires an identifier. MuPDF renews its second half when it saves.
    const id = pdf.document.getTrailer().get("ID");
    if (id.isArray()) this.#document.getTrailer().put("ID", copier.graft(id.resolve()));
  }

  #addLabels(copier: Copier): void {
    const { labels } = copier.source;
    this.#labelled ||= labels.length > 0;
    const indexes = [...copier.pages.keys()];
    indexes.forEach((index, position) => {
      const [first, style] = labels.findLast(([first]) => first <= index) ?? [];
      if (position > 0 && indexes[position - 1] === index - 1 && first !== index) return;
      const at = this.pageCount + position;
      if (!style) return this.#labels.push(at, { S: "D", St: at + 1 });
      const [S, P] = [style.get("S"), style.get("P")].map((part) => copier.graft(part));
      this.#labels.push(at, { S, P, St: (style.get("St").asNumber() || 1) + index - first! });
    });
  }

  /** Without its list of layers, a viewer would show those that were off. */
  #addLayers(copier: Copier): void {
    const from = copier.source.catalog.get("OCProperties");
    if (!from.isDictionary()) return;
    if (this.#catalog.get("OCProperties").isNull()) {
      this.#catalog.put("OCProperties", { OCGs: [], D: { OFF: [], Order: [], AS: [], RBGroups: [], Locked: [] } });
    }
    const append = (path: string[], items = itemsOf(from.get(...path))): void => {
      for (const item of items) this.#catalog.get("OCProperties", ...path).push(copier.graft(item));
    };
    for (const path of ["OCGs", "D OFF", "D Order", "D AS", "D RBGroups", "D Locked"]) append(path.split(" "));
    if (from.get("D", "BaseState").asName() !== "OFF") return;
    const on = new Set(itemsOf(from.get("D", "ON")).map((layer) => layer.asIndirect()));
    append(["D", "OFF"], itemsOf(from.get("OCGs")).filter((layer) => !on.has(layer.asIndirect())));
  }

  #addAttachments(copier: Copier): void {
    const files = treeEntries(copier.source.catalog.get("Names", "EmbeddedFiles"), "Names");
    const names = this.#attachmentNames.claim(files.map(([name]) => name.asString()));
    for (const [name, file] of files) this.#attachments.set(names.get(name.asString())!, copier.copy(file));
    // Associated files, which is how an electronic invoice names its XML.
    for (const file of itemsOf(copier.source.catalog.get("AF"))) {
      if (this.#catalog.get("AF").isNull()) this.#catalog.put("AF", []);
      this.#catalog.get("AF").push(copier.copy(file));
    }
  }
}
