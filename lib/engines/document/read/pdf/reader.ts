import { setImmediate } from "node:timers/promises";
import { claim, hasSpareCore, keptThread, newClaims, type Thread } from "#sdk/thread.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { HelpRequest } from "./helper.ts";
import { type PageOptions, readPage } from "./page.ts";
import { PageStore } from "./store.ts";
import type { PdfPage } from "./text/page.ts";

/** How many pages may be read before they are wanted. */
const AHEAD = 12;
/**
 * A second thread costs about 130 MB and takes seconds to warm up, during which V8's compiler needs the other core.
 * So it joins only for OCR, or once a call has lasted this long.
 */
const HELP_AFTER_MS = 3_000;
/** The second thread has its own copies of the file. */
const MAX_SHARED_BYTES = 100 * 1024 * 1024;

/** Reads a list of pages once each, on two cores where that pays. Hold it with `using`. */
export class PageReader implements Disposable {
  #store: PageStore;
  #claims: Int32Array;
  #ready = new Map<number, PdfPage>();
  #offers = new Map<number, Promise<void>>();
  #helper?: Thread;
  #started = performance.now();
  /** The milliseconds that the slowest page has taken. */
  slowest = 0;

  constructor(private pdf: OpenPdf, private job: { pages: number[]; options: PageOptions; cache: string }) {
    this.#store = new PageStore(pdf, job.options, job.cache);
    this.#claims = newClaims(pdf.pageCount + 1);
  }

  /** The page at this place in the list. Ask for each once, in order. */
  async take(index: number): Promise<PdfPage> {
    const window = this.job.pages.slice(index, index + AHEAD);
    const [wanted] = window;
    while (!this.#has(wanted)) {
      if (performance.now() - this.#started > HELP_AFTER_MS) await this.#startHelper(window);
      // While the other thread has the page that is wanted, this one reads ahead.
      const page = window.find((number) => !this.#has(number) && claim(this.#claims, number));
      if (page === undefined) await this.#offers.get(wanted);
      else await this.#read(page, window);
    }
    const content = this.#ready.get(wanted)!;
    this.#ready.delete(wanted);
    return content;
  }

  /** A page that is only needed for comparison, and so is not worth OCR. */
  async withoutOcr(page: number): Promise<PdfPage> {
    const known = this.#store.get(page);
    if (known) return known;
    const content = await readPage(this.pdf, page, { ...this.job.options, ocr: "never" });
    if (this.job.options.ocr !== "always" && !content.warning) this.#store.put(content);
    return content;
  }

  [Symbol.dispose](): void {
    this.#claims.fill(1);
    this.#ask({ close: true });
  }

  #has(page: number): boolean {
    const stored = this.#ready.has(page) || this.#offers.has(page) ? undefined : this.#store.get(page);
    if (stored) this.#ready.set(page, stored);
    return this.#ready.has(page);
  }

  async #read(page: number, window: number[]): Promise<void> {
    this.#offer(window);
    const start = performance.now();
    this.#keep(await readPage(this.pdf, page, { ...this.job.options, beforeOcr: () => this.#startHelper(window) }));
    this.slowest = Math.max(this.slowest, performance.now() - start);
    // Yields to the event loop, to receive the other thread's pages or a cancel.
    await setImmediate();
  }

  #keep(content: PdfPage): void {
    this.#ready.set(content.number, content);
    this.#store.put(content);
  }

  async #startHelper(window: number[]): Promise<void> {
    const { bytes, path, password } = this.pdf;
    if (this.#helper || window.length < 2 || !hasSpareCore() || bytes.length > MAX_SHARED_BYTES) return;
    this.#helper = await keptThread();
    this.#ask({ open: { bytes, path, password, options: this.job.options, claims: this.#claims } });
    this.#offer(window);
  }

  #offer(window: number[]): void {
    if (!this.#helper) return;
    for (const page of window.filter((number) => !this.#has(number) && !this.#offers.has(number))) {
      const offer = this.#ask({ page })!.then((content) => content && this.#keep(content));
      this.#offers.set(page, offer);
      offer.catch(() => {});
    }
  }

  /** A failure counts only if somebody waits for the answer. */
  #ask(request: HelpRequest): Promise<PdfPage | undefined> | undefined {
    const answer = this.#helper?.run<PdfPage | undefined>("readPdf", request);
    answer?.catch(() => {});
    return answer;
  }
}
