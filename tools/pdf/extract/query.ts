import { ToolError } from "../../../lib/errors.ts";

/** A test for texts that have each word or "quoted phrase" of a query, whatever their case, accents and spacing. */
export function matcherOf(query: string): (text: string) => boolean {
  const terms = (query.match(/["“][^"“”]+["”]|\S+/g) ?? []).map(folded).filter(Boolean);
  if (terms.length === 0) {
    throw new ToolError("invalid_input", `"query" has no words`, "Give the words to look for, or leave it out");
  }
  // A number must stand whole: 12 is not in 2012.
  const patterns = terms.map((term) =>
    new RegExp(`${/^\d/.test(term) ? "(?<!\\d)" : ""}${RegExp.escape(term)}${/\d$/.test(term) ? "(?!\\d)" : ""}`)
  );
  return (text) => {
    const plain = folded(text);
    return patterns.every((pattern) => pattern.test(plain));
  };
}

function folded(text: string): string {
  return text.normalize("NFKD").toLowerCase().replaceAll("ß", "ss")
    .replace(/\p{M}|['’]|(?<=\d),(?=\d{3})/gu, "")
    .replace(/(?<!\d)\.|\.(?!\d)|[^\p{L}\p{N}.+#%$€£]/gu, " ")
    .replace(/ +/g, " ").trim();
}
