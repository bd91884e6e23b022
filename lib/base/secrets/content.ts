import { basename } from "node:path";

/**
 * What kind of text is being masked. Tokens and private keys are masked in each of these, which differ in when a
 * value is masked for its name:
 *
 * - `config`: any literal, quoted or not, up to the end of its line.
 * - `records` (logs, rows, job data): any literal, unless it reads as the rest of a sentence.
 * - `config_code` (`settings.py`): any quoted literal.
 * - `code`: a quoted literal that looks generated.
 * - `prose`: only a variable's assignment, `NAME=value`, or a literal in a fenced block, if it looks generated.
 */
export type Content = "config" | "records" | "config_code" | "code" | "prose";

const SUFFIX_OF_COPY = /(\.(bak|backup|old|orig|save|copy|tmp|swp|dist|local|prod|production|\d[\d_-]*)|~| copy)+$/;
const SUFFIX_OF_TEMPLATE = /\.(example|sample|template|tmpl|tpl|j2|erb|in)$/;
const PROSE = /\.(md|mdx|markdown|rst|adoc|org|tex|canvas|po)$|^(readme|license|changelog|notice)$/;
const CODE =
  /\.([cm]?[jt]sx?|pyi?|ipynb|rb|php|go|rs|java|kts?|scala|groovy|cs|fs|vb|swift|mm?|[ch](pp|xx|h)?|cc|dart|exs?|erl|hs|ml|clj|lua|p[lm]|r|jl|el|lisp|elm|ps1|zig|nim|html?|vue|svelte|astro|s?css|less|proto|graphql|sol)$/;
const SETTINGS_IN_CODE = /(^|[._-])(settings|config|conf|secrets?|credentials)\.|\/(settings|environments)\/[^/]*$/;
const RECORDS = /\.(log|out|jsonl|ndjson|csv|tsv|sql|har)$/;
const TRANSLATIONS = /\/(locales?|i18n|l10n|lang|translations)\/|\/(messages[\w-]*\.properties|strings\.xml)$/;
const MAX_NAME_LENGTH = 255;

/** A file's name in lower case, without the suffix of a copy: `prod.env` for `PROD.env.bak`. */
export function originalName(path: string): string {
  const name = basename(path).slice(-MAX_NAME_LENGTH).toLowerCase();
  return name.replace(SUFFIX_OF_COPY, "") || name;
}

/** The kind of text in a file, judged by its name. An unknown kind is treated as config, which is masked the most. */
export function contentOf(path: string): Content {
  const name = originalName(path).replace(SUFFIX_OF_TEMPLATE, "");
  if (PROSE.test(name)) return "prose";
  // In a translation file, "password" is the label of a form field.
  if (TRANSLATIONS.test(path)) return "code";
  if (CODE.test(name)) return SETTINGS_IN_CODE.test(name) || SETTINGS_IN_CODE.test(path) ? "config_code" : "code";
  return RECORDS.test(name) || name.endsWith(".txt") ? "records" : "config";
}
