// Literals that are secret because of the name before them, as in `password: x`, `--token x` or `"api_key":"x"`.

import type { Content } from "./content.ts";
import type { Span } from "./marks.ts";
import { certaintyOf, isCredential, isLiteral, looksGenerated } from "./names.ts";

/** A name in a text, and what joins it to its value. */
interface Assignment {
  name: string;
  /** The line up to the name, or its last characters if it is long. */
  lead: string;
  operator: string;
  valueAt: number;
}

/** A value, and whether quotes or tags delimit it. */
interface Value {
  span: Span;
  isQuoted: boolean;
}

/** A value with its text, and the few characters after it. */
type Found = Value & { text: string; after: string };

// Matches the last word of a credential's name. Finding this and then searching back for the start of the name is
// faster than reading every name.
const NAME_END =
  /(?:pass|pw|psk|secret|token|key|cred|auth|cookie|salt|pepper|_pat|sig|hmac|identified by)[\w-]{0,24}(?![\w-])/gi;
const NAME_START = /(?<!\\(?=[nrt]))(?:identified by|(?:api|access|secret) key|[\w.-]+)$/i;
const MAX_LEAD = 80;
const MIN_KEY_LENGTH = 16;
const QUOTE = String.raw`\\{0,7}["'\x60]`;

/** The ways in which a value can follow its name. The first match is used. Each pattern ends where the value starts. */
const OPERATORS = Object.entries({
  // Kubernetes, ECS and .NET: `name: DB_PASSWORD`, then `value: x`.
  pair: String
    .raw`(?:${QUOTE})?,?\s{1,40}(?:${QUOTE})?[Vv]alue(?:${QUOTE})? ?[:=] ?|${QUOTE},${QUOTE}[Vv]alue${QUOTE}:`,
  // Terraform: `variable "db_password" { default = "x" }`.
  variable: String.raw`" \{[^{}]{0,300}?\b(?:default|value) {0,20}= {0,4}(?=")`,
  // With a type between them: `password: str = "x"`.
  typed: String.raw`: ?[\w&.[\]|' ]{1,24} = (?=["'])`,
  equals: String.raw`(?:\]?${QUOTE}\]?|\]|%5D)?[ \t]{0,40}(?:=>|[:?]?=(?![=~])|%3D)[ \t]{0,40}`,
  colon: String.raw`(?:${QUOTE})?[ \t]{0,8}:(?!:)[ \t]{0,40}`,
  tag: String.raw`(?: [^<>\n]{0,80})?>(?:<!\[CDATA\[)?`,
  // `define("DB_PASSWORD", "x")`, or a list of arguments.
  comma: String.raw`${QUOTE},\s{0,40}(?=${QUOTE})`,
  item: String.raw`(?:${QUOTE})?\r?\n(?:[ \t]{0,40}- )?`,
  is: " is:? ",
  space: String.raw`[ \t]{1,40}`,
}).map(([operator, source]) => ({ operator, pattern: new RegExp(source, "y") }));

const OPENING_QUOTE = new RegExp(String.raw`(?:[bru]|\[\s{0,40})?(\\{0,7})("""|'''|["'\x60])`, "y");
const AUTH_SCHEME = /(?:bearer|basic|token|digest|bot|apikey) +/iy;
const DEFAULT_OF_VARIABLE = /\$\{\w{1,80}:[-=]?([^{}\n?]{1,200})\}/dy;
const YAML_TAG = /(?:(?:&\w+|!!\w+) +)*/y;
/** Where an unquoted value ends. */
const END_OF = {
  tag: /[<\r\n]/g,
  parameter: /[\s&#"'\\<>]/g,
  cookies: /[\r\n"']|\\[rn]/g,
  // Before a comment, the line's last punctuation, or the next field.
  line: /(?<=\s)#| #|[ \t,\\]{0,8}(\r|\n|$)|,? [\w.-]{1,40}(=|: )/g,
  // Before the next `name=`, and before punctuation that belongs to the text around it.
  word: /[\s"'`]|[,;&][\w.-]{1,40}[=:]|\\[nr]|[,;)}\]\\]{1,8}(?=[\s"'`]|$)(?<!\$\{[\w.]{1,80}\})/g,
};
/** Unquoted values that are expressions, and not literals. */
const EXPRESSIONS = [
  /^[A-Za-z_][\w.]*(\((["')$]|[a-z_.]+([,)(]|$)|$)|\[(["']|$))/, // A call or a subscript
  /^[{[(](?![^\s"']{1,80}[)\]}]\w)/, // A structure, whose own names are judged one by one
  /^([a-z]|each|[a-z]+_\w+)(\.[a-z_][\w-]*)+$|^:[a-z_]+$/, // A column, an attribute or a parameter
  /^\*[a-z_-]+$|^![A-Za-z]+ /, // YAML's aliases and tags
];
const COMPLAINT = /\b(invalid|bad|wrong|missing|unexpected|expired|no|the|a|for|to \w+) $/i;
const READS_VARIABLE = /(define|setenv|setdefault|getenv|environ\.get|fetch|setProperty|env)\( ?["']$/i;
const FENCE = /^ {0,8}(?:```|~~~)(.*)/gm;
const CONFIG_LANGUAGE = /^\s*(ya?ml|jsonc?|toml|ini|(dot)?env|properties|conf|xml|hcl|(ba|z)?sh|shell|console|text)?$/i;

/** Finds the literals in a text that are assigned to the name of a credential. */
export function* findAssignments(text: string, content: Content): Generator<Span> {
  const names = new RegExp(NAME_END);
  for (let match; (match = names.exec(text));) {
    const assignment = assignmentAt(text, names.lastIndex);
    if (!assignment) continue;
    const value = valueOf(assignment, text, content);
    if (!value) continue;
    const [start, end] = value.span;
    const after = text.slice(end, end + MAX_LEAD).split("\n", 1)[0];
    const isSecret = isSecretValue(assignment, { ...value, text: text.slice(start, end), after }, content);
    if (isSecret) yield value.span;
    // A long value is never read twice, which keeps the time linear.
    if (isSecret || end - match.index > MAX_LEAD * 4) names.lastIndex = end;
  }
}

/** Finds such literals in Markdown's fenced blocks. Examples are common there, so a value must look generated. */
export function* findInFences(text: string): Generator<Span> {
  let opening: RegExpExecArray | undefined;
  for (const fence of text.matchAll(FENCE)) {
    if (opening) {
      const offset = opening.index + opening[0].length;
      const block = text.slice(offset, fence.index);
      for (const [start, end] of findAssignments(block, CONFIG_LANGUAGE.test(opening[1]) ? "config" : "code")) {
        if (looksGenerated(block.slice(start, end))) yield [offset + start, offset + end];
      }
    }
    opening = opening ? undefined : fence;
  }
}

function assignmentAt(text: string, nameEnd: number): Assignment | undefined {
  for (const { operator, pattern } of OPERATORS) {
    const joint = matchAt(pattern, text, nameEnd);
    if (!joint) continue;
    const before = text.slice(Math.max(nameEnd - MAX_LEAD, 0), nameEnd);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const [written] = NAME_START.exec(line)!;
    const name = /^identified by$/i.test(written) ? "PASSWORD" : written;
    const lead = line.slice(0, -written.length);
    const assignment = { name, lead, operator, valueAt: nameEnd + joint[0].length };
    return certaintyOf(name) || name === "key" ? assignment : undefined;
  }
}

function valueOf(assignment: Assignment, text: string, content: Content): Value | undefined {
  const { operator, lead, valueAt } = assignment;
  if (operator === "tag") {
    const [start, end] = spanUntil(END_OF.tag, text, valueAt);
    return /<(\w+:)?$/.test(lead) && text.startsWith("</", end) ? { span: [start, end], isQuoted: true } : undefined;
  }
  const at = spanFrom(YAML_TAG, text, valueAt)[1];
  const quote = matchAt(OPENING_QUOTE, text, at);
  const start = spanFrom(AUTH_SCHEME, text, at + (quote?.[0].length ?? 0))[1];
  const fallback = matchAt(DEFAULT_OF_VARIABLE, text, start);
  if (fallback) return { span: fallback.indices![1] as Span, isQuoted: true };
  // In `print("Password: " + x)` the quote closes the text that holds the name.
  const closesText = quote && !/["'`]\]?[ \t]*\S{1,2}\s*$/.test(text.slice(Math.max(valueAt - 44, 0), valueAt)) &&
    lead.split(quote[2]).length % 2 === 0 && quote[1] === "" && /^[\s,;)+}\]]|^$/.test(text.slice(start, start + 1));
  if (closesText) return undefined;
  if (quote) return { span: [start, closingQuote(text, start, quote)], isQuoted: true };
  if (/^[|>][+-]?\r?\n/.test(text.slice(at, at + 4))) return yamlBlock(text, at, lead);
  return { span: bareValue(assignment, text, { start, content }), isQuoted: false };
}

/** The end of a quoted value: a quote escaped like the opening one, or the place where the text was cut off. */
function closingQuote(text: string, start: number, [, escapes, quote]: RegExpExecArray): number {
  for (let at = start, backslashes = 0; at < text.length; at++) {
    if (text[at] === "\n" && quote.length === 1) return at;
    if (text.startsWith(quote, at) && backslashes % (2 * escapes.length + 2) === escapes.length) {
      // SQL and YAML write a quote inside a text as two.
      if (quote !== "'" || text[at + 1] !== "'") return at - escapes.length;
      at++;
    }
    backslashes = text[at] === "\\" ? backslashes + 1 : 0;
  }
  return text.length;
}

/** The lines after `name: |` that are indented further than the name. */
function yamlBlock(text: string, at: number, lead: string): Value {
  const start = text.indexOf("\n", at) + 1;
  let end = start;
  while (end < text.length && spanFrom(/[ \t]*/y, text, end)[1] - end > lead.length) {
    end = text.indexOf("\n", end) + 1 || text.length;
  }
  return { span: [start, end], isQuoted: true };
}

function bareValue(
  { name, lead, operator }: Assignment,
  text: string,
  { start, content }: { start: number; content: Content },
): Span {
  if (/[?&]$/.test(lead)) return spanUntil(END_OF.parameter, text, start);
  if (/cookie$/i.test(name) && operator === "colon") return spanUntil(END_OF.cookies, text, start);
  const isSetting = content === "config" ? operator !== "space" : operator === "colon" && /pass/i.test(name);
  const fillsLine = isSetting && startsLine(lead) && !name.startsWith("--");
  return spanUntil(fillsLine ? END_OF.line : END_OF.word, text, start);
}

function isSecretValue(assignment: Assignment, value: Found, content: Content): boolean {
  const { name, lead, operator } = assignment;
  const { text, isQuoted } = value;
  if (!isQuoted && EXPRESSIONS.some((expression) => expression.test(text))) return false;
  // On their own, these two words name a credential only in these contexts.
  if (name === "key") return /[?&]$/.test(lead) && text.length >= MIN_KEY_LENGTH && isCredential("the_key", text);
  if (!isCredential(name === "pass" && content === "config" ? "password" : name, text)) return false;
  const isFlag = name.startsWith("--");
  if (operator === "item" || isFlag && operator === "comma") return isFlag && !text.startsWith("-");
  if (operator === "comma" && !READS_VARIABLE.test(lead)) return false;
  if (operator === "is") return content === "records" && looksGenerated(text);
  if (operator === "space") {
    return (content === "config" || content === "records") && isSpacedValue(assignment, value, content);
  }

  const isVariable = operator !== "colon" && /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$|^PGPASSWORD$/.test(name);
  switch (content) {
    case "prose":
      return isVariable && looksGenerated(text);
    case "code":
      if (!isQuoted) return isVariable && looksGenerated(text) && !/[.(]/.test(text);
      return looksGenerated(text) || isVariable && isPassphrase(name, text);
    case "config_code":
      return isQuoted;
    default:
      return isQuoted || !isSentence(assignment, value, content);
  }
}

/** Whether this is a constant such as `DB_PASSWORD = "correct-horse"`, and not one whose value repeats its name. */
function isPassphrase(name: string, value: string): boolean {
  return /_(PASSWORD|SECRET|API_KEY)$/.test(name) && /^\S{8,}$/.test(value) && !/password|secret|key/i.test(value);
}

/** A flag's value, SQL's `PASSWORD 'x'`, or a line of a config with no operator, as in redis.conf and a Dockerfile. */
function isSpacedValue({ name, lead }: Assignment, { text, isQuoted }: Found, content: Content): boolean {
  if (name.startsWith("--")) return !text.startsWith("-") && !/^--(no|ask|with|skip)-/.test(name);
  if (/^(password|authorization)$/i.test(name) && isQuoted) return true;
  // A single word could also be the start of a sentence in a comment.
  if (/^(password|token|secret)$/i.test(name)) {
    return looksGenerated(text) && (startsLine(lead) || /\b(login|user) \S+ $/.test(lead));
  }
  return content === "config" && startsLine(lead) && (/pass|^[A-Z_]+$/.test(name) || looksGenerated(text));
}

/** Whether a colon belongs to a message, as in "invalid token: signature mismatch", and not to a field. */
function isSentence({ name, lead, operator }: Assignment, { text, after }: Found, content: Content): boolean {
  if (operator !== "colon") return false;
  // An ARN, or an image and its tag.
  if (/\w[:/]$/.test(lead)) return true;
  if (content === "config" && startsLine(lead) || /^authorization$/i.test(name)) return false;
  const [first] = text.split(" ", 1);
  if (!/^\p{L}\p{Ll}*[.:,]?$/u.test(first)) return false;
  const isEvent = /^[a-z]{2,}[^e]ed\W?$/i.test(first) || !isLiteral(first.replace(/\W$/, ""));
  const isField = startsLine(lead) || /[{,("'] ?$/.test(lead) || /[_.-]|[a-z][A-Z]|^[A-Z]+$/.test(name);
  const goesOn = /^ [a-z\d]+( |$)/.test(after);
  return isEvent || !isField && (goesOn || COMPLAINT.test(lead));
}

function startsLine(lead: string): boolean {
  return /^[\s#;>-]*((export|set|ENV|ARG) +)?$/.test(lead);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The span that a sticky pattern matches at a position. It is empty if there is no match. */
function spanFrom(sticky: RegExp, text: string, start: number): Span {
  return [start, start + (matchAt(sticky, text, start)?.[0].length ?? 0)];
}

function spanUntil(end: RegExp, text: string, start: number): Span {
  return [start, matchAt(end, text, start)?.index ?? text.length];
}
