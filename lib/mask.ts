import { Buffer } from "node:buffer";
import { isRecord } from "./json.ts";

/** What stands in a secret's place. */
export const MASK = "***";

// A shorter secret is masked only as a whole word, or "ab" would eat into every "table".
const SHORT_SECRET = 8;
// Long enough to be a key, as in a webhook's address, and not a name.
const KEY_LENGTH = 20;
const URL_PASSWORD = /(:\/\/[^\s:/@"']{0,256}:)[^\s/"']{1,256}@/g;
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[\s\w+/=]|\\n){40,}/g;

/** Whether a key's name says that its value is secret. */
export function isSecretName(name: string): boolean {
  return /pass|pwd|secret|token|authorization|credential|cookie|api[-_]?key/i.test(name);
}

/** Knows the secrets in force, and removes them from text and data. */
export class Masker {
  #forms = new Set<string>();
  #pattern: RegExp | undefined;

  /** Adds a secret, in each form in which a service might echo it. */
  add(secret: string | undefined): void {
    if (!secret?.trim()) return;
    const forms = [
      secret,
      secret.trim(),
      encodeURIComponent(secret.toWellFormed()),
      new URLSearchParams({ _: secret }).toString().slice(2),
      JSON.stringify(secret).slice(1, -1),
      ...secret.length < SHORT_SECRET ? [] : base64Forms(secret),
    ];
    for (const form of forms) this.#forms.add(form);
    this.#pattern = undefined;
  }

  /** Adds the parts of an address that are secret, and leaves its host for errors to name. */
  addFromUrl(address: string | undefined): void {
    const url = URL.parse(address ?? "");
    if (!url) return this.add(/:\/\/[^:/]*:(.+)@/.exec(address ?? "")?.[1]);
    this.add(url.password);
    this.add(new URLSearchParams(`_=${url.password.replace(/[+&]/g, encodeURIComponent)}`).get("_")!);
    for (const [name, value] of url.searchParams) if (/pass|token|key|secret|sig/i.test(name)) this.add(value);
    if (!url.protocol.startsWith("http")) return;
    for (const part of url.pathname.split("/")) if (part.length >= KEY_LENGTH && /\d/.test(part)) this.add(part);
  }

  text(text: string): string {
    const known = this.#forms.size ? text.replace(this.#pattern ??= this.#compile(), MASK) : text;
    return known.replace(URL_PASSWORD, `$1${MASK}@`).replace(PRIVATE_KEY, `$1${MASK}`);
  }

  /** A copy of JSON data with every text masked. */
  data<Value>(value: Value): Value {
    if (typeof value === "string") return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.data(item)) as Value;
    if (!isRecord(value)) return value;
    // A short password such as "name" must not rename the contract's fields.
    const keyOf = (key: string): string => /^[a-z_]+$/.test(key) ? key : this.text(key);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [keyOf(key), this.data(item)])) as Value;
  }

  #compile(): RegExp {
    const longestFirst = [...this.#forms].sort((a, b) => b.length - a.length);
    const patterns = longestFirst.map((form) =>
      form.length < SHORT_SECRET ? `(?<![A-Za-z0-9])${RegExp.escape(form)}(?![A-Za-z0-9])` : RegExp.escape(form)
    );
    return new RegExp(patterns.join("|"), "g");
  }
}

/** The secret in base64, alone and at each of the three alignments that it can have inside "user:secret". */
function base64Forms(secret: string): string[] {
  const encode = (text: string): string => Buffer.from(text).toString("base64");
  const inside = [0, 1, 2].map((shift) =>
    encode(" ".repeat(shift) + secret).replace(/.=+$/, "").slice(shift && shift + 1)
  );
  return [encode(secret), ...inside];
}
