/** A call of each tool that makes a PDF from one. */
export function edits(path: string, output: string, password?: string) {
  return Object.entries({
    compress_pdf: {},
    linearize_pdf: {},
    merge_pdf: { path: undefined, paths: [path] },
    split_pdf: { pages: "1-" },
    protect_pdf: { password: "new", current_password: password },
    fill_pdf: { fields: {}, flatten: true },
    stamp_pdf: { text: "{page}", region: "bottom" },
    ocr_pdf: { pages: "1" },
    // OCR cannot read one line of the maths book.
    redact_pdf: { terms: ["the"], whole_words: true, allow_missing: true, accept_unread: true },
  }).map(([tool, more]) => [tool, { path, output, password, overwrite: true, ...more }]);
}
