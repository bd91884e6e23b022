import type { Variable } from "./variables.ts";

const PLACEHOLDER = new RegExp(
  [
    /^<[^<>]*>$|^\{\{.*\}\}$|^\.{3}$|^\*{3,}$|(^|[-_:])x{3,}($|[-_@])/,
    /^(todo|tbd|fixme|placeholder)$|^(todo|placeholder)[-_: ]/,
    /(^|[^a-z])((change|replace)[-_ ]?(me|this|with)|fill[-_ ]?(me|in|this))($|[^a-z])/,
    /(^|[-_:/@[])(your|insert|enter)[-_ ]|[-_ ]here$/,
    /:\/\/.*<[\w -]+>/,
  ].map(({ source }) => source).join("|"),
  "i",
);
const HAS_SCHEME = /^[a-z][\w+.-]*:\/\//i;
const OPAQUE_URL = /^(file|sqlite\d?|jdbc|odbc|mailto|urn|data|unix|sqlserver):\S/i;
// Longer values are keys and certificates, to which none of these patterns applies.
const MAX_JUDGED = 2_000;

/** Why a value is invalid. The reason never contains any part of the value. */
export function faultOf({ name, value, unclosed }: Variable, example = ""): string | undefined {
  if (unclosed) return "its quote is never closed";
  if (value.length > MAX_JUDGED) return undefined;
  if (PLACEHOLDER.test(value)) return "a placeholder is left in";
  // The value that the loader will substitute for a variable is not known.
  if (/\$\{?[A-Z_]/.test(value)) return undefined;
  if (/(^|_)PORT$/i.test(name) && !isPort(value) && /^\d*$/.test(hintIn(example))) return "not a port from 0 to 65535";
  const wantsUrl = HAS_SCHEME.test(hintIn(example)) || (/(^|_)UR[LI]$/i.test(name) && !hintIn(example));
  if (wantsUrl && !isUrl(value) && (HAS_SCHEME.test(example) || !value.startsWith("/"))) return "a malformed URL";
}

/** The example's value, if it shows what a real one is like. */
function hintIn(example: string): string {
  return PLACEHOLDER.test(example.slice(0, MAX_JUDGED)) && !HAS_SCHEME.test(example) ? "" : example;
}

function isPort(value: string): boolean {
  return /^\d+$/.test(value) && Number(value) <= 65_535;
}

function isUrl(value: string): boolean {
  if (OPAQUE_URL.test(value)) return true;
  // Databases allow several hosts, or none; a list of origins is several URLs.
  return value.split(/,\s*(?=\w+:\/\/)/).every((url) => {
    const single = url.replace(/^([^/]*\/\/(?:[^/]*@)?[^/,]*),[^/]*/, "$1").replace("@/", "@localhost/");
    return HAS_SCHEME.test(url) && !/\s|:\/\/$/.test(url) && URL.canParse(single);
  });
}
