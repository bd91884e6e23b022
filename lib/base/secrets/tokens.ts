// Tokens and keys that are recognized by their format alone, in any kind of text.

import { Buffer } from "node:buffer";
import { type Span, spanOf } from "./marks.ts";
import { isLiteral, looksGenerated } from "./names.ts";

// secretlint matches only whole tokens of the current length. These patterns add the formats that it lacks. They also
// repeat the most common ones with open lengths, so that a token is found even if a service has shortened it.
const SHAPES = [
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{40,}/, // Google
  /[\w~.]{3}\dQ~[\w~.-]{31,34}/, // Microsoft Entra
  /do[opr]_v1_[a-f\d]{32,}|LTAI[A-Za-z\d]{16,20}\b|fo1_[\w-]{40,}|HRKU-[\w-]{30,}|nfp_\w{30,}/, // Other clouds
  /[sr]k_(?:live|test|prod)_[A-Za-z\d]{10,}|whsec_[A-Za-z\d+/=]{20,}/, // Stripe
  /sq0(?:atp|csp)-[\w-]{22,}|access_token\$production\$[\w$]{32,}/, // Square, Braintree
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{30,}|gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{19,}\w/, // GitHub, GitLab
  /ATATT3[\w=-]{40,}|ATBB[A-Za-z\d]{28,}/, // Atlassian
  /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{9,}/, // Slack
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|(?:sk|xai|pplx)-[A-Za-z\d]{32,}|(?:hf|r8|gsk)_[A-Za-z\d]{30,}/, // Models
  /npm_[A-Za-z\d]{30,}|pypi-Ag[\w-]{40,}|rubygems_[a-f\d]{48}|dckr_(?:pat|oat)_[\w-]{20,}|AKCp[A-Za-z\d]{60,}/, // Registries
  /SG\.[\w-]{16,32}\.[\w-]{16,}|key-[a-f\d]{32}\b|[a-f\d]{32}-us\d{1,2}\b|xkeysib-[\w-]{64,}|SK[a-f\d]{32}\b/, // Mail, SMS
  /hv[sbr]\.[\w-]{24,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}|AGE-SECRET-KEY-1[A-Z\d]{50,}|pul-[a-f\d]{40}/, // Secret stores
  /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}|tskey-[a-z]{3,8}-[\w-]{20,}/, // Terraform Cloud, Tailscale
  /glsa_\w{32,}|sntry[su]_[\w+/=]{40,}|NRAK-[A-Z\d]{27}|PMAK-[a-f\d-]{50,}|sq[apu]_[a-f\d]{40}/, // Monitoring, testing
  /sbp_[a-f\d]{40}|sb_secret_[\w-]{20,}|pscale_(?:tkn|pw)_[\w.-]{32,}/, // Hosted databases
  /\d{8,10}:AA[\w-]{32,}/, // Telegram
  /(?<![_-])eyJ[\w-]{8,}\.(?:eyJ[\w-]{8,}(?:\.[\w-]*)?|[\w-]*(?:\.[\w-]{8,}){3})/, // JSON web tokens
];
// A token starts a word, or follows an escape such as "\n" or "%20". Skipping short words saves most of the time.
const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))(?=[\w~./$:+-]{15})`;
const TOKEN = new RegExp(`${WORD_START}(?:${SHAPES.map(({ source }) => source).join("|")})`, "gd");

/** Secrets that are recognized by the text just before them. Each is the first group of its pattern. */
const INTRODUCED: { pattern: RegExp; holds?(secret: string): boolean }[] = [
  { pattern: /(?:\b|(?<=\\n))bearer(?: {1,4}|%20)([\w.~+/|:-]{7,}[\w+/]=*)/gid, holds: isBearerToken },
  {
    pattern: /\bauthorization["'\\]{0,3}[:=] ?["'\\]{0,3}(?:token|bot|apikey|key) ([\w.~+/-]{8,}=*)/gid,
    holds: isBearerToken,
  },
  {
    pattern: /(?:\bbasic |"auth": ?")([a-z\d+/]{8,}=*)/gid,
    holds: (text) => /^[ -9;-~]*:[ -~]+$/.test(decodeBase64(text)),
  },
  { pattern: /\w:([^\s:/@]{1,128})@(?:tcp|unix)\(/gd, holds: isLiteral },
  { pattern: /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})/gd },
  { pattern: /discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/([\w-]{30,})/gd },
  { pattern: /api\.telegram\.org\/bot(\d{8,10}:[\w-]{30,})/gd },
  { pattern: /\b(?:AccountKey|SharedAccessKey)=([A-Za-z\d+/]{40,}=*)/gd },
  { pattern: /secret_?access_?key["'\\]{0,3} {0,8}[:=] {0,8}["'\\]{0,3}([a-z\d+/]{40})(?![a-z\d+/])/gid },
  { pattern: /:\/\/([\w-]{20,256})@/gd, holds: looksGenerated },
];

const LOGIN_IN_URL = /(?<=(https?)?):\/\/[^\s:/?#"'[\]]{0,256}:([^\s"']{1,256})/gid;
const PORT = /^(\d{1,5}|\$?\{\w+\}|\$\w+)[/?#,;|&)\]>\\]/;

// These secretlint rules need more than one word, or a whole file. The rules in this folder replace them.
const UNUSED_RULES = /-(aws|gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;
// The rules see only the words that could be a token. Bounding each word bounds the time of any rule.
const LONG_WORD = /(?<![\w.+/=-](?<!\\[nrt])|\\(?=[nrt]))[\w.+/=-]{24,}/g;
const MAX_WORD_LENGTH = 2_048;

interface Scanner {
  file?(source: { content: string }): unknown;
}

let scanners: Scanner[] = [];
let reported: Span[] = [];
let loading: Promise<void> | undefined;

/** Loads secretlint's rules, which start-up does not need. Await this before masking a user's data. */
export function loadTokenRules(): Promise<void> {
  return loading ??= import("@secretlint/secretlint-rule-preset-recommend").then(({ rules }) => {
    // secretlint's own runner is asynchronous, and obeys a "secretlint-disable" comment in the text that it reads.
    const context = { createTranslator: () => () => "", report: ({ range }: { range: Span }) => reported.push(range) };
    scanners = rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id))
      .map((rule) => rule.create(context as never, {}) as Scanner);
  });
}

/** Finds tokens, keys and the passwords of URLs in a text. */
export function* findTokens(text: string): Generator<Span> {
  for (const match of text.matchAll(TOKEN)) if (!/x{12}|X{12}/.test(match[0])) yield spanOf(match);
  for (const { pattern, holds } of INTRODUCED) {
    for (const match of text.matchAll(pattern)) if (holds?.(match[1]) ?? true) yield spanOf(match, 1);
  }
  yield* findUrlPasswords(text);
  yield* findWithSecretlint(text);
}

/** Decodes base64 to a string with one character for each byte. */
export function decodeBase64(text: string): string {
  return Buffer.from(text, "base64").toString("latin1");
}

function isBearerToken(word: string): boolean {
  if (word.includes("://")) return false;
  return looksGenerated(word) || /^[a-z]{20,}$/i.test(word) && !/[a-z][A-Z]/.test(word);
}

function* findUrlPasswords(text: string): Generator<Span> {
  const pattern = new RegExp(LOGIN_IN_URL);
  for (let match; (match = pattern.exec(text));) {
    const [, web, rest] = match;
    const [start] = spanOf(match, 2);
    // Another address may follow with no space between them.
    pattern.lastIndex = start;
    if (PORT.test(rest)) continue;
    // A password may contain "@", so it ends at the last "@" before the path. A database's password may contain "/"
    // too.
    const [password] = /^[^/]+(?=@)/.exec(rest) ?? (web ? null : /^[^@:]+(?=@)/.exec(rest)) ?? [""];
    const login = password.replace(/@[\w.:-]+[?#,;].*/, "");
    if (isLiteral(login) && !rest.startsWith("@sha256:", login.length)) yield [start, start + login.length];
  }
}

function* findWithSecretlint(text: string): Generator<Span> {
  // The rules get all the words at once, one on each line, because starting a rule costs more than running it.
  const words = [...text.matchAll(LONG_WORD)].filter(([word]) => looksGenerated(word));
  if (words.length === 0) return;
  const lines = words.map(([word]) => word.slice(0, MAX_WORD_LENGTH));
  const source = { content: lines.join("\n") };
  const found: Span[] = reported = [];
  for (const scanner of scanners) scanner.file?.(source);
  let [line, lineStart] = [0, 0];
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    while (start > lineStart + lines[line].length) lineStart += lines[line++].length + 1;
    const shift = words[line].index - lineStart;
    yield [start + shift, Math.min(end, lineStart + lines[line].length) + shift];
  }
}
