// Rewords a question for the pages of a document, which use a formal vocabulary of their own.

/** A page of a financial report, by its usual titles. */
interface Statement {
  titles: string[];
  /** What a question calls it. */
  names: RegExp;
  /** Figures that are read from it. */
  figures: RegExp;
}

/** Words that tell the reader how to answer. They are rare in documents, so they would weigh more than the topic. */
const INSTRUCTIONS = new Set(
  (`answer answering question questions response respond explain assume assuming calculate calculated compute round ` +
    `rounded decimal decimals please give tell show shown shows clearly plainly primarily using utilizing relying ` +
    `provided according information details asked following useful relevant metric like say says usd`).split(" "),
);
/** A query of no more words than this may be a list of keywords, each of which is meant. */
const MAX_KEYWORDS = 12;

/** What a question may call a thing, and the words that reports print for it. */
const GLOSSARY: [RegExp, string][] = [
  [/\b(capex|capital expenditures?)\b/i, "capital expenditures purchases property equipment"],
  [/\b(PP&E|PPN?E|fixed assets?)\b/i, "property plant equipment"],
  [/\b(COGS|cost of goods sold|gross margins?)\b/i, "cost sales revenues"],
  [/\b(D&A|EBITDA)\b/, "depreciation amortization"],
  [/\bSG&A\b/i, "selling general administrative"],
  [/\bR&D\b/i, "research development"],
  [/\bEPS\b/, "earnings per share"],
  [/\b(EBIT(DA)?|operating (margins?|profits?))\b/i, "operating income"],
  [/\b(FCF|free cash ?flow)\b/i, "cash operating activities purchases property equipment"],
  [/\b(top ?line|turnover)\b/i, "revenue sales"],
  [/\b(working capital|(quick|current) ratio)\b/i, "current assets liabilities"],
  [/\b(lawsuits?|litigation|legal (battles?|disputes?|cases?))\b/i, "legal proceedings"],
  [/\bCEO\b/, "chief executive officer"],
  [/\bCFO\b/, "chief financial officer"],
  [/\bAGM\b/, "annual meeting"],
];

const STATEMENTS: Statement[] = [
  {
    titles: ["statement of operations", "statement of income", "statement of earnings", "income statement"]
      .concat("statement of profit or loss", "profit and loss account"),
    names: /\b(income statements?|statements? of (income|operations|earnings)|P&L|profit and loss)\b/i,
    figures: /\b((gross|operating|net|profit) (margin|profit|income)s?|COGS|EBIT(DA)?|interest coverage)\b/i,
  },
  {
    titles: ["balance sheet", "statement of financial position"],
    names: /\b(balance sheets?|statements? of financial position)\b/i,
    figures:
      /\b(working capital|(quick|current) ratio|total (assets|liabilities)|PP&E|PPN?E|RO[AE]|capital.intensive)\b/i,
  },
  {
    titles: ["statement of cash flows", "cash flow statement"],
    names: /\b(cash ?flows? statements?|statements? of cash ?flows?)\b/i,
    figures: /\b(cash ?flows?|FCF|capex|capital expenditures?)\b/i,
  },
];
/** How sure it is that a question wants a statement when it names only a figure. */
const IMPLIED_STATEMENT = 0.5;

/** The titles of the pages that a question asks for by another name, each with a certainty from 0 to 1. */
export function titlesAskedFor(question: string): [title: string, certainty: number][] {
  const named = STATEMENTS.filter(({ names }) => names.test(question));
  const wanted = named.length ? named : STATEMENTS.filter(({ figures }) => figures.test(question));
  const certainty = named.length ? 1 : IMPLIED_STATEMENT;
  return wanted.flatMap(({ titles }) => titles.map((title): [string, number] => [title, certainty]));
}

/** A question less its instructions and the words that name a file, and with the formal words for its terms. */
export function topicOf(question: string, spent: Set<string>): string {
  const hasInstructions = question.split(/\s+/).length > MAX_KEYWORDS;
  const topic = question.replace(/[\p{L}\p{N}\p{M}]+/gu, (word) => {
    if (spent.has(word) || hasInstructions && INSTRUCTIONS.has(word.toLowerCase())) return "";
    return word.replace(/^FY(?=\d{4}$)/i, "").replace(/^FY(?=\d\d$)/i, "20");
  });
  const formal = GLOSSARY.flatMap(([informal, words]) => informal.test(question) ? words.split(" ") : []);
  // A hyphen that has lost the word before it would read as an exclusion.
  return [topic.replace(/(?<=^|\s)-+/g, ""), ...new Set(formal)].join(" ");
}
