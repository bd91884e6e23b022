import { plainText } from "#engines/markdown/outline.ts";
import type { Field } from "./fields.ts";
import type { Note } from "./parse.ts";

const FAMILIES: Record<string, string> = {
  "partly superseded": "(?:partly|partially) (?:super[sc]eded|replaced)|super[sc]eded (?:in part|partly|partially)",
  superseded: "super[sc]eded|replaced|obsoleted(?= by)",
  deprecated: "deprecated|obsoleted?|retired|outdated|archived|revoked|reverted",
  rejected: "rejected|declined|withdrawn|abandoned|cancell?ed|not (?:accepted|approved|adopted)",
  proposed: "proposed|proposal|draft|pending|(?:in|under) (?:review|discussion)|open|wip|deferred|postponed|on hold",
  accepted: "accepted|approved|adopted|decided|agreed|active|implemented|final|done|amended|current|in force",
};

/** The usual words for a status. */
export const STATUSES: string[] = Object.keys(FAMILIES);

const WORD = new RegExp(`\\b(?:${Object.values(FAMILIES).join("|")})\\b`, "g");
const EMOJI: [RegExp, string][] = [[/[✅✔🟢👍]/u, "accepted"], [/[❌⛔🚫👎]/u, "rejected"], [
  /[🟡⏳🚧📝🤔]/u,
  "proposed",
]];
const STATUS_KEY = /^((adr|decision|current) )?(status|state)$/;

/** A text less what is struck out. */
export function withoutStruckOut(text: string): string {
  return text.replace(/~~[^~]*~~|<(del|s|strike)>.{0,500}?<\/\1>/g, " ");
}

/** The usual word for a status, such as "accepted" for "approved". One that is not known stands for itself. */
export function familyOf(status: string): string {
  const words = status.toLowerCase().replace(/[-_]/g, " ").trim();
  return Object.keys(FAMILIES).find((family) => new RegExp(`^(?:${FAMILIES[family]})$`).test(words)) ?? words;
}

/** The field that gives a note's status. */
export function statusField({ fields }: Note): Field | undefined {
  return fields.find(({ key, values }) => STATUS_KEY.test(key) && values.length > 0);
}

/** A note's status in its own word, in lower case. Of a history of them, the last. */
export function statusOf(note: Note): string | undefined {
  const texts = statusField(note)?.values.map(({ text }) => text) ??
    note.tags.flatMap((tag) => /^status\/(.+)/.exec(tag)?.[1].replaceAll("-", " ") ?? []);
  const steps = texts.filter((text) => !/^\W*\[ \]/.test(text)).flatMap((text) =>
    plainText(withoutStruckOut(text.replace(/!\[[^\]]*\]\([^()]*?status-(\w+)[^()]*\)/i, "$1")))
      .toLowerCase().replace(/\[x\]|_/g, " ").split(/→|->|=>|; |, (?:now|then) /)
  );
  const said = steps.flatMap((step) => {
    const words = [...step.matchAll(WORD)];
    // A form's list of choices says nothing, and neither does a word deep in a sentence.
    const isChoice = words.length > 2 && /[|/,]/.test(step);
    const lead = step.slice(0, words[0]?.index).match(/\p{L}+/gu) ?? [];
    if (
      !words.length || isChoice || lead.length > 4 ||
      /\b(super[sc]edes|amends|replaces|not|if|may|be)\b/.test(lead.join(" "))
    ) return [];
    const later = words.find((word) => /^super/.test(word[0]) && /^ by/.test(step.slice(word.index + word[0].length)));
    return { word: (later ?? words[0])[0], isPlain: lead.length === 0 };
  }).filter(({ word }, index) => index === 0 || word !== "amended");
  const word = (said.findLast(({ word, isPlain }) => isPlain || /super/.test(word)) ?? said[0])?.word;
  if (word) return /super|replaced|obsoleted/.test(word) ? familyOf(word) : word;
  const own = /^\P{L}*(\p{L}+(?: \p{L}+)?)\P{L}*$/u.exec(steps[0] ?? "")?.[1];
  return own ?? EMOJI.find(([signs]) => signs.test(withoutStruckOut(texts[0] ?? "")))?.[1];
}
