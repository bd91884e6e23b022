// Decides whether "1.200" means 1200 or 1.2.
import { maxBy } from "#base/lists.ts";
import { amountOf, type DecimalMark } from "../numbers.ts";

/** A mark wins if it has this many times as much evidence as the other. Otherwise the document mixes both. */
const CLEAR_LEAD = 3;

/** In running text, "3.1" may be a section and "1,2" two notes. A currency, a unit or a second mark makes a quantity. */
const QUANTITY_IN_TEXT = new RegExp(
  [
    String.raw`(?<=(\p{Sc}|\b(EUR|USD|GBP|CHF)) ?)\d[\d.,'’]*\d`,
    String.raw`(?<![\d.,])\d[\d.,'’]*\d(?= ?(%|\p{Sc}|(EUR|USD|GBP|CHF|Euro|kg|km|cm|mm|m|l|t|Mio|Mrd|[mb]illion)\b))`,
    String.raw`(?<![\d.,])\d{1,3}(,\d{3})+\.\d+|(?<![\d.,])\d{1,3}(\.\d{3})+,\d+`,
    // Millions. With a fourth group, this could be an IP address.
    String.raw`(?<![\d.,])\d{1,3}((,\d{3}){2}|(\.\d{3}){2})(?![.,]?\d)`,
  ].join("|"),
  "gu",
);

/** Currencies whose countries agree on a mark. The euro's do not, but those that put it after the number use a comma. */
const CURRENCIES: Record<DecimalMark, RegExp> = {
  ".": /(?<![A-Z])\$ ?\d|\b(US|AU?|CA?|NZ|HK|S)\$|([£¥₹₪₩]|\bFr\.) ?\d|\b(USD|GBP|CHF|JPY|CNY|INR|AUD)\b/u,
  ",": /\d ?(€|zł|Kč|₽|₺|₫|Ft\b|kr\b)|R\$|\bRp\.? ?\d|\b(BRL|PLN|CZK|HUF|DKK|NOK|SEK|RUB|TRY|IDR|CLP|ARS|COP)\b/u,
};

/** Common words that no other language of this list shares, and the words of invoices. Spanish uses both marks. */
const LANGUAGES: { mark?: DecimalMark; words: string }[] = [
  { mark: ".", words: "the and with this that from are which quantity amount price invoice item" },
  { mark: ",", words: "und der das nicht mit für ist wird sind menge preis betrag rechnung summe anzahl stück" },
  { mark: ",", words: "les est pour avec dans sont une aux quantité prix montant facture" },
  { mark: ",", words: "het een voor niet zijn wordt aantal prijs bedrag factuur" },
  { mark: ",", words: "della che gli sono delle degli quantità prezzo importo fattura" },
  { mark: ",", words: "não uma são pelo pela também quantidade preço fatura" },
  { mark: ",", words: "och att för är og ikke til antal pris belopp" },
  { mark: ",", words: "jest się oraz przez dla ilość wartość kwota" },
  { mark: ",", words: "что для это или при количество цена сумма" },
  { words: "los las y según pero cantidad precio importe factura" },
];
/** A language is recognized only if this many of its words are found. */
const FEWEST_WORDS = 2;

/** The mark that these numbers use, if enough of them can be read in only one way. */
export function markOfNumbers(texts: string[]): DecimalMark | undefined {
  const needing = (mark: DecimalMark, other: DecimalMark): number =>
    texts.filter((text) => amountOf(text, mark) && !amountOf(text, other)).length;
  const [points, commas] = [needing(".", ","), needing(",", ".")];
  if (points > 0 && points >= CLEAR_LEAD * commas) return ".";
  return commas > 0 && commas >= CLEAR_LEAD * points ? "," : undefined;
}

/** The quantities in a running text, as they are printed. */
export function quantitiesIn(text: string): string[] {
  return text.match(QUANTITY_IN_TEXT) ?? [];
}

/** The mark that goes with a text's currency and its language. There is none if they disagree, or are not known. */
export function customaryMark(text: string): DecimalMark | undefined {
  const words = new Set(text.toLowerCase().match(/\p{L}+/gu));
  const counts = LANGUAGES.map((language) => ({
    ...language,
    count: language.words.split(" ").filter((word) => words.has(word)).length,
  })).filter(({ count }) => count >= FEWEST_WORDS);
  const most = maxBy(counts, ({ count }) => count)?.count ?? 0;
  const languages = counts.filter(({ count }) => count * CLEAR_LEAD > most).map(({ mark }) => mark);
  const currencies = ([".", ","] as const).filter((mark) => CURRENCIES[mark].test(text));
  // Spain writes "1.200 €", but "$" is also the sign of pesos, which are written either way.
  const marks = new Set([...currencies, ...languages.filter((mark) => mark || currencies.includes("."))]);
  return marks.size === 1 ? [...marks][0] : undefined;
}
