// The secrets that toolbox was given, such as the passwords in its config.

import { Buffer } from "node:buffer";
import type { Span } from "./marks.ts";

// A secret shorter than this is masked only as a whole word. Its base64 is not masked, as that could match by chance.
const SHORT_SECRET = 8;
// A part of a URL that is this long is treated as a key, as in a webhook's address.
const KEY_LENGTH = 20;
// Secrets that could also be ordinary data: a very short text, a number, a word, or a short name such as "my_app".
const ORDINARY = [
  /^.{1,4}$/s,
  /^\d{1,10}$/,
  /^(\p{Lu}?\p{Ll}{1,15}|\p{Lu}{1,16})$/u,
  /^(?=.{1,12}$)[a-z]+([_. -][a-z]+)+$/,
];
const UNPRONOUNCEABLE = /[b-df-hj-np-tv-xz]{6}/i;
// The text before a word that shows that the word is used as a credential.
const CREDENTIAL_LEAD =
  /((pass(word|wd|phrase)?|pwd|secret|token|key|auth)\\?["']?\s{0,4}(=>|[:=])|pass(word|wd|phrase)? (is|was)|(password|requirepass|bearer|identified by|--[\w-]*(pass|token|secret|key))(?= ))\s{0,4}\\?["'`]?$/i;
const LEAD_LENGTH = 40;

/** A set of secrets. It finds them in every form in which a service might send them back. */
export class KnownSecrets {
  /** Each form, and whether it could be ordinary data too. */
  #forms = new Map<string, boolean>();
  #pattern: RegExp | undefined;

  add(secret: string | undefined): void {
    if (!secret?.trim()) return;
    const isOrdinary = ORDINARY.some((shape) => shape.test(secret)) && !UNPRONOUNCEABLE.test(secret);
    const forms = [
      secret,
      secret.trim(),
      encodeURIComponent(secret.toWellFormed()),
      new URLSearchParams({ _: secret }).toString().slice(2),
      JSON.stringify(secret).slice(1, -1),
    ];
    for (const form of forms) this.#forms.set(form, isOrdinary);
    if (secret.length >= SHORT_SECRET) { for (const form of base64Forms(secret)) this.#forms.set(form, false); }
    this.#pattern = undefined;
  }

  /** Adds the secret parts of a URL. The host is not added, so that errors can name it. */
  addFromUrl(address: string | undefined): void {
    const url = URL.parse(address ?? "");
    if (!url) return this.add(/:\/\/[^:/]*:(.+)@/.exec(address ?? "")?.[1]);
    this.add(url.password);
    this.add(new URLSearchParams(`_=${url.password.replace(/[+&]/g, encodeURIComponent)}`).get("_")!);
    for (const [name, value] of url.searchParams) if (/pass|token|key|secret|sig/i.test(name)) this.add(value);
    if (!url.protocol.startsWith("http")) return;
    for (const part of url.pathname.split("/")) if (part.length >= KEY_LENGTH && /\d/.test(part)) this.add(part);
  }

  /** Finds the secrets in a text. One that could be an ordinary word matches only where it is used as a credential. */
  *find(text: string): Generator<Span> {
    if (this.#forms.size === 0) return;
    for (const { 0: form, index } of text.matchAll(this.#pattern ??= this.#compile())) {
      const span: Span = [index, index + form.length];
      if (!this.#forms.get(form) || standsAsCredential(text, span)) yield span;
    }
  }

  #compile(): RegExp {
    const longestFirst = [...this.#forms].sort(([a], [b]) => b.length - a.length);
    const patterns = longestFirst.map(([form, isOrdinary]) =>
      isOrdinary || form.length < SHORT_SECRET
        ? `(?<![A-Za-z0-9])${RegExp.escape(form)}(?![A-Za-z0-9])`
        : RegExp.escape(form)
    );
    return new RegExp(patterns.join("|"), "g");
  }
}

function standsAsCredential(text: string, [start, end]: Span): boolean {
  const before = text.slice(Math.max(start - LEAD_LENGTH, 0), start);
  const isInLogin = before.endsWith(":") && text[end] === "@" && !text.startsWith("@sha256:", end);
  return isInLogin || CREDENTIAL_LEAD.test(before);
}

/** The secret in base64, alone and at each of the three alignments that it can have inside "user:secret". */
function base64Forms(secret: string): string[] {
  const encode = (text: string): string => Buffer.from(text).toString("base64");
  const inside = [0, 1, 2].map((shift) =>
    encode(" ".repeat(shift) + secret).replace(/.=+$/, "").slice(shift && shift + 1)
  );
  return [encode(secret), ...inside];
}
