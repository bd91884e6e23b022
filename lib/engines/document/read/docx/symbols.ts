// Word saves a character of a symbol font by its place in that font, often moved to the private range at U+F000.

/** A table from the characters in one string to those at the same places in another. */
function paired(codes: string, characters: string): Map<number, string> {
  return new Map([...characters].map((character, index) => [codes.charCodeAt(index), character]));
}

const SYMBOL = paired(
  "abcdefghiklmnpqrstuwxyzDFGLPQSWXY\x2d\xa3\xa5\xab\xac\xae\xb0\xb1\xb3\xb4\xb8\xb9\xbb\xd2\xd3\xd4\xd6\xe5",
  "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ−≤∞↔←→°±≥×÷≠≈®©™√∑",
);
const WINGDINGS = paired("\x6f\x71\x78\xa8\xfb\xfc\xfd\xfe\xe0\xdf", "☐☐☒☐✗✓☒☑→←");

/** The character for a code in a symbol font. An unknown code in a picture font becomes a bullet. */
export function symbolOf(code: number, font = ""): string {
  const isPrivate = code >= 0xf000 && code <= 0xf0ff;
  const place = isPrivate ? code - 0xf000 : code;
  if (/^symbol$/i.test(font)) {
    const ascii = String.fromCharCode(place);
    return SYMBOL.get(place) ?? (/[\d +=<>()%.,]/.test(ascii) ? ascii : "•");
  }
  if (/^wingdings$/i.test(font)) return WINGDINGS.get(place) ?? "•";
  return isPrivate || !code || /dings/i.test(font) ? "•" : String.fromCharCode(code);
}
