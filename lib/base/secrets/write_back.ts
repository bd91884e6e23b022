// An agent that edits what it read would write the mask in place of the secret. These checks stop such a write.

import { ToolError } from "../errors.ts";
import type { Content } from "./content.ts";
import { MASK } from "./marks.ts";
import { Masker } from "./masker.ts";

// Exactly three asterisks. A longer run is a horizontal rule, or another program's mask.
const LONE_MASK = /(?<!\*)\*{3}(?!\*)/;
// Other uses of three asterisks: Markdown's emphasis, a banner, a comment, make's errors, and statistical significance.
const OTHER_USES = [
  /(?<![\w*=/"'-])\*{3}(?=[\p{L}\p{N}[_`(])[^*\n]{0,500}[^\s*=:/]\*{3}(?![\w*@])/gu,
  /(?<![\w*"'])\*{3}(?=\p{L})[^*\n]{1,200}\*{1,2}[^*\n]{1,200}\*{1,2}/gu,
  /(?<=(^|["'])[ \t#/]{0,40})\*{3} [^*\n=]{1,200} \*{3}(?=[ \t]{0,8}($|["']))/gm,
  /(?<![\w:/])\/\*{3}(?=\s)|(?<=\s)\*{3}\/|make(\[\d+\])?: \*{3}|(?<=\d\.\d{1,8} ?)\*{3}/g,
  /(?<!\*)\*{1,2}\p{L}[^*\n]{1,200} \*{1,2}[\p{L} ]{1,200}\p{L}\*{3}/gu,
];
const MASKED_KEY = /PRIVATE KEY[A-Z ]{0,8}-{4,5}\s*\*{3}|^ {0,40}\*{3}\r?\n {0,40}\*{3}\r?$/m;
const RULE = /^[ \t]*\*{3}[ \t]*\r?$/gm;

/** Whether a text has three asterisks that most likely are the mask. */
export function holdsMask(text: string): boolean {
  if (!text.includes(MASK)) return false;
  if (text.trim() === MASK || MASKED_KEY.test(text)) return true;
  return LONE_MASK.test([...OTHER_USES, RULE].reduce((rest, use) => rest.replace(use, ""), text));
}

/**
 * Whether a replacement would store masks: it has more of them than the stored text, and it is either a masked copy of
 * that text or lacks one of its secrets.
 */
export function masksOver(stored: string, replacement: string, content: Content): boolean {
  const count = (text: string): number => text.split(MASK).length;
  if (count(replacement) <= count(stored)) return false;
  return isMaskedCopy(stored, replacement) ||
    [...new Masker().secretsIn(stored, content)].some((span) => !replacement.includes(stored.slice(...span)));
}

/** The text to store. If the new text is only a masked copy of the stored one, the stored one is kept. */
export function unmasked<Text extends string | null>(text: Text, stored: Text | undefined): Text {
  return text && stored && isMaskedCopy(stored, text) ? stored : text;
}

/** Like `unmasked`, but also refuses a text that was edited and still contains a mask. `what` names the argument. */
export function replacementFor<Text extends string | null>(stored: Text | undefined, text: Text, what: string): Text {
  const kept = unmasked(text, stored);
  if (kept && stored && holdsMask(kept) && !holdsMask(stored)) throw maskRefusal(what);
  return kept;
}

/** Whether a text equals the stored one, except that some parts are replaced by masks. */
function isMaskedCopy(stored: string, text: string): boolean {
  const [first, ...others] = text.split(MASK);
  if (others.length === 0 || text === stored || !stored.startsWith(first)) return false;
  let at = first.length;
  return stored.endsWith(others.at(-1)!) && others.every((part) => {
    const found = stored.indexOf(part, at + 1);
    at = found + part.length;
    return found >= 0;
  });
}

/** Whether any text in some JSON data holds the mask. */
export function dataHoldsMask(value: unknown): boolean {
  if (typeof value === "string") return holdsMask(value);
  return typeof value === "object" && value !== null && Object.entries(value).flat().some(dataHoldsMask);
}

/** The error for a write that would store the mask. `what` names the argument or the file. */
export function maskRefusal(what: string): ToolError {
  return new ToolError(
    "invalid_input",
    `Nothing was changed: ${what} holds "${MASK}", the mask that results show in place of a secret`,
    "Change only the other parts, or ask the user for the real value. For plain asterisks, write four or more",
  );
}
