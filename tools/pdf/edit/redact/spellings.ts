import { unescape } from "node:querystring";
import { DomUtils, parseDocument } from "htmlparser2";

/** What a text may say once its escapes are undone, in JSON, addresses, mail, RTF or markup. The first is the text itself. */
export function spellingsOf(text: string): string[] {
  const latin = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  const escaped = text.replace(/\\+u\{?([\da-f]{4})\}?/gi, latin).replace(/\\+[x']([\da-f]{2})/gi, latin)
    .replace(/\\+[nrt]/g, " ").replace(/\\+(["'/])/g, "$1");
  const quoted = text.replace(/=\r?\n/g, "");
  const spellings = [
    text,
    escaped,
    unescape(text),
    // The words of an address, or the fields of a row.
    unescape(escaped).replace(/[.+,;|"]/g, " "),
    unescape(quoted.replace(/=(?=[\dA-F]{2})/g, "%")),
    quoted.replace(/=([\dA-F]{2})/g, latin),
    ...[...new Set([text, escaped])].filter((markup) => /[<&]/.test(markup)).flatMap(markupTexts),
  ];
  return [...new Set(spellings)];
}

/** The text of HTML or XML, with and without gaps for its tags, and its attributes. */
export function markupTexts(markup: string): string[] {
  // The names and addresses that XML itself needs are not the document's words.
  const attributes = [...markup.matchAll(/\s(?!xmlns)[\w:]+=(?:"([^"]*)"|'([^']*)')/g)].map(([, a, b]) => a ?? b);
  const unwrapped = markup.replace(/<!\[CDATA\[|\]\]>|<!--|-->/g, " ");
  return [unwrapped.replace(/<[^<>]*>/g, " "), unwrapped.replace(/<[^<>]*>/g, ""), attributes.join(" | ")].map((xml) =>
    DomUtils.textContent(parseDocument(xml))
  );
}
