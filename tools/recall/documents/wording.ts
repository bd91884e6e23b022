// Rewords a question for the pages of a document, which use a formal vocabulary of their own.

/** Words that tell the reader how to answer. They are rare in documents, so they would weigh more than the topic. */
const INSTRUCTION = new RegExp(
  `\\b(${
    `answer answering question questions response respond explain assume assuming calculate calculated compute round ` +
    `rounded decimal decimals please give tell show shown shows clearly plainly primarily using utilizing relying ` +
    `provided according information details asked following useful relevant metric like say says usd`
  })\\b`.replaceAll(" ", "|"),
  "gi",
);

/** What a question may call a thing, and the words that reports print for it. */
const GLOSSARY: [RegExp, string[]][] = [
  [
    /\b(income statements?|statements? of (income|operations|earnings)|P&L|profit and loss)\b/i,
    ["statements of operations", "statements of income", "statements of earnings", "income statements"],
  ],
  [/\b(balance sheets?|statements? of financial position)\b/i, ["balance sheets", "statements of financial position"]],
  [/\b(cash ?flow statements?|statements? of cash ?flows?)\b/i, ["statements of cash flows"]],
  [/\b(capex|capital expenditures?)\b/i, ["capital expenditures", "purchases of property and equipment"]],
  [/\b(PP&E|PPN?E|fixed assets?)\b/i, ["property, plant and equipment"]],
  [/\b(COGS|cost of goods sold|gross margins?)\b/i, ["cost of sales", "cost of revenues"]],
  [/\b(D&A|EBITDA)\b/, ["depreciation and amortization"]],
  [/\bSG&A\b/i, ["selling, general and administrative"]],
  [/\bR&D\b/i, ["research and development"]],
  [/\bEPS\b/, ["earnings per share"]],
  [/\b(EBIT(DA)?|operating (margins?|profits?))\b/i, ["operating income"]],
  [/\b(FCF|free cash ?flow)\b/i, ["cash provided by operating activities", "purchases of property and equipment"]],
  [/\b(top ?line|turnover)\b/i, ["revenue", "sales"]],
  [/\b(working capital|(quick|current) ratio)\b/i, ["total current assets", "total current liabilities"]],
  [/\b(lawsuits?|litigation|legal (battles?|disputes?|cases?))\b/i, ["legal proceedings"]],
  [/\bCEO\b/, ["chief executive officer"]],
  [/\bCFO\b/, ["chief financial officer"]],
  [/\bAGM\b/, ["annual meeting"]],
];

/** The phrases that a document may print for what a question names. */
export function formalPhrases(question: string): string[] {
  return [...new Set(GLOSSARY.flatMap(([informal, phrases]) => informal.test(question) ? phrases : []))];
}

/** A question less its instructions and the words that name a file. Quotes and exclusions stay as they are. */
export function topicOf(question: string, spent: Set<string>): string {
  // Anything shorter is a list of keywords, each of which is meant.
  const isLong = question.split(/\s+/).length > 12;
  return question.replace(/"[^"]*"|(?<=^|\s)-\S+|[\p{L}\p{N}\p{M}]+/gu, (word) => {
    if (/^["-]/.test(word)) return word;
    if (spent.has(word)) return "";
    return (isLong ? word.replace(INSTRUCTION, "") : word).replace(/^FY(?=\d{4}$)/i, "").replace(/^FY(?=\d\d$)/i, "20");
  });
}
