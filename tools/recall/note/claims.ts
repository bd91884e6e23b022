import { LIST_ITEM } from "#engines/markdown/outline.ts";
import { linksIn } from "./links.ts";
import type { Note } from "./parse.ts";
import { statusField, withoutStruckOut } from "./status.ts";

/** How one decision changes another. */
export type Relation = "supersedes" | "partly_supersedes" | "amends";

/** How a note names a decision: by link or title, by number, or both. */
export interface Reference {
  target?: string;
  number?: number;
}

/** A note's statement that one decision changes another. A side that is left out is the note itself. */
export interface Claim {
  old?: Reference;
  new?: Reference;
  relation: Relation;
  /** Whether it stands as a label, such as "Supersedes: …", and not in the course of a sentence. */
  isLabel: boolean;
}

// A reference is replaced by one private-use character, so that its own words and dots are out of the way.
const FIRST_MARK = 0xe000;
const MARK = "[\\ue000-\\uefff]";
const MAX_STATEMENT = 4_000;
const VERB = new RegExp(
  "\\b(?:(?<passive>super[sc]eded|replaced|obsoleted|deprecated|overridden|amended|updated|revised|modified)" +
    "(?: in part| partly| partially)?(?: \\(?(?:on |in |as of )?(?:\\d[\\d/.-]{3,9}|(?:\\w+,? ){1,2}\\d{4})\\)?,?)?,? (?:by|with|in favou?r of)" +
    "|super[sc]ed(?:es|e|ing)|replaces|obsoletes|deprecates|overrides|amend(?:s|ing)|amendment (?:to|of)|revises)\\b",
  "gi",
);
const HAS_VERB = /super[sc]ed|replace[sd]|obsolete|deprecate|overrid|amend|(updated|modified) by|revise/i;
const NUMBERED = /\b(?:M?ADR|[A-Z]DR|RFC|DEC|decision|record)s?[-_ ]?(?:no\.? ?|number )?#?(\d{1,5})(?![\d/]|[-.]\d)/gi;
const FILE_OR_NUMBER = new RegExp(`(?<![\\w/.-])([\\w./-]{1,200}\\.(?:md|adoc|rst))\\b|${NUMBERED.source}`, "gi");
const OBJECTS = new RegExp(
  `^(?<filler>[^\\ue000-\\uefff]{0,70})(?<marks>${MARK}(?:[^\\ue000-\\uefff]{0,80}?(?:,|and|&) (?:the )?${MARK}|\\W{0,6}${MARK})*)`,
);
const FILLER =
  /^(\W|\b(the|an?|our|both|all|of|in|from|by|see|adrs?|decisions?|records?|made|taken|described|recorded|documented|outlined|previous|earlier|older|newer|later|new|original|following|approach|parts?|portions?|some|sections?|partly|partially|and|extends|replaces|\d+)\b)*$/i;
const SUBJECT = new RegExp(
  `(${MARK})[\\s()"':–—-]*(?:,? ?(?:which|is|was|has|have|been|now|later|then|partly|partially|fully))*\\s*$`,
);
const ITSELF = /^(\P{L}|\b(status|note|update|warning|important|accepted|approved|and|but|now|partly|partially)\b)*$/iu;
const THIS_NOTE = /\b(this|it|these|that decision|the present)\b/i;
const DOUBT =
  /\b(not|never|nor|neither|nothing|no|may|might|could|would|should|unless|whether|will be|to be)\b|n['’]t\b/i;
const NOTHING = /^\W*(none|nothing|n\/?a|tbd)\b/i;
const PARTLY = /\b(in part|partly|partial(ly)?|parts? of|portions? of|sections?|some of)\b/i;

/** The number in "ADR-12", "0012-queues" or "12. Queues". A date is none. */
export function numberIn(name: string): number | undefined {
  const digits =
    /^\W*(?:(?:[a-z]{0,2}dr|rfc|dec|decision|record)[-_ :]{0,2}#?|[a-z]{1,8}[-_]?(?=\d{3}))?(\d{1,5})(?!\d|[a-z]{2}|[-./]\d\d?[-./]\d)/i
      .exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** What a note says of decisions that replace or amend one another. */
export function claimsOf(note: Note, status: string | undefined): Claim[] {
  const labelled = note.fields.filter(({ key }) => HAS_VERB.test(key) && key.split(" ").length <= 4);
  const statements = [
    ...labelled.flatMap(({ key, values, place }) =>
      values.filter(({ text }, index) => place !== "heading" || index === 0 || LIST_ITEM.test(text))
        .map(({ text }) => `${key.replace(/^(super[sc]eded)$/, "$1 by")} ${text.replace(LIST_ITEM, "")}`)
    ),
    ...statusField(note)?.values.map(({ text }) => text) ?? [],
    ...paragraphsOf(note),
  ];
  const claims = statements.filter((text) => HAS_VERB.test(text)).flatMap((text) => claimsIn(text, note));
  if (!status?.endsWith("superseded")) return claims;
  // "Superseded (see ADR-7)" names the successor too.
  const said = statusField(note)?.values.map(({ text }) => text).join(" ") ?? "";
  const pointed = claimsIn(
    said.replace(/super[sc]eded[*_]*[\s.,:;(–—-]*(?:please )?(?:see|→|->)?/i, "superseded by "),
    note,
  );
  return [...claims, ...claims.some(({ old }) => !old) ? [] : pointed].map((claim) =>
    status !== "superseded" && !claim.old && claim.relation === "supersedes"
      ? { ...claim, relation: "partly_supersedes" }
      : claim
  );
}

/** Paragraphs and list items, each on one line, since a sentence may be wrapped between its verb and its link. */
function paragraphsOf({ prose }: Note): string[] {
  const paragraphs: string[][] = [[]];
  for (const line of prose) {
    const startsAnew = !line || LIST_ITEM.test(line) ||
      /^\W*(#|\||[A-Z][\w -]{1,20}\W*:|Super|Amend|Replace)/.test(line);
    if (startsAnew || paragraphs.at(-1)![0]?.startsWith("#")) paragraphs.push([]);
    paragraphs.at(-1)!.push(line.replace(/^[\s>]+/, ""));
  }
  return paragraphs.map((lines) => lines.join(" "));
}

function claimsIn(statement: string, note: Note): Claim[] {
  const references: Reference[] = [];
  const mark = (reference: Reference): string => String.fromCharCode(FIRST_MARK + references.push(reference) - 1);
  let text = withoutStruckOut(statement.slice(0, MAX_STATEMENT)).replace(new RegExp(MARK, "g"), "")
    .replace(/<a href="([^"]{1,300})"[^<>]{0,99}>([^<>]{0,300})<\/a>/g, "[$2]($1)");
  for (const { target, label, start, end } of linksIn(text, note.definitions).reverse()) {
    // A link to the web can still name a record, by its file or its number.
    const file = /([^/]+\.md)(#[^)]*)?\)$/.exec(text.slice(start, end))?.[1];
    const number = target || /^\W*(adr|\d)/i.test(label) ? numberIn(label) : undefined;
    const verb = /^(super[sc]ede[ds]|amend(ed|s))( by)?/i.exec(label)?.[0] ?? "";
    text = `${text.slice(0, start)}${verb} ${mark({ target: target || file, number })}${text.slice(end)}`;
  }
  text = text.replace(FILE_OR_NUMBER, (_, target, digits) => mark(target ? { target } : { number: Number(digits) }))
    .replace(/[*_`[\]]|<[^<>]*>/g, " ").replace(/\s+/g, " ").replace(new RegExp(`\\bADR[- ]*(?=${MARK})`, "gi"), "");
  const referenceOf = (character: string): Reference => references[character.charCodeAt(0) - FIRST_MARK];

  return text.split(/(?<=[^\d][.!?;]) /).flatMap((sentence) => {
    const verbs = [...sentence.matchAll(VERB)];
    return verbs.flatMap(({ 0: verb, index, groups }, place): Claim[] => {
      const before = sentence.slice(0, index);
      const after = sentence.slice(index + verb.length, verbs[place + 1]?.index);
      const isLabel = ITSELF.test(before);
      const isFirm = /^(super|amend)/i.test(verb);
      // In "supersedes X and amends Y", X is not the subject of the second verb.
      const subject = SUBJECT.exec(before)?.[1];
      const isDoubtful = DOUBT.test(before.split(/[,:]/).at(-1)!) || /\?$/.test(sentence) ||
        /^if (?!accepted|approved)/i.test(before);
      if (
        isDoubtful || NOTHING.test(after) ||
        !(isLabel || subject || THIS_NOTE.test(before) || isFirm && (place > 0 || groups!.passive))
      ) {
        return [];
      }

      const { filler = "", marks = "" } = OBJECTS.exec(after)?.groups ?? {};
      const isNear = FILLER.test(filler) ||
        isFirm && /\b(in|of|from|by|see)\W*$|\($/.test(filler) && !/[,.]/.test(filler);
      const objects = marks && isNear ? [...marks.match(new RegExp(MARK, "g"))!].map(referenceOf) : [];
      const named = [...objects, ...isLabel || objects.length ? bareReferences(after, objects.length > 0) : []];
      const isPartial = PARTLY.test(`${before.slice(-60)} ${verb} ${filler}`) ||
        /\((in part|partly|partial(ly)?)\)|in part\W*$/i.test(after);
      const relation = /^(amend|updat|revis|modif)/i.test(verb)
        ? "amends"
        : isPartial
        ? "partly_supersedes"
        : "supersedes";
      const own = subject ? referenceOf(subject) : undefined;
      if (subject && groups!.passive && /^ this( (adr|decision|record|one|document)\b|\W*$)/i.test(after)) {
        return [{ old: own, relation, isLabel: false }];
      }
      return named.map((other) => ({
        ...groups!.passive ? { old: own, new: other } : { old: other, new: own },
        relation,
        isLabel: isLabel && /^super/i.test(verb),
      }));
    });
  });
}

/** Numbers with no "ADR" before them, as in "supersedes 3 and 4", or else a title with no link. */
function bareReferences(after: string, hasObjects: boolean): Reference[] {
  const list = new RegExp(`^[\\s:]*(?:(?:${MARK}|#?\\d{1,5}(?![\\d/]|[-.]\\d))(?:,? and |, ?| & )?)+(?! [a-z])`).exec(
    after,
  )?.[0];
  const numbers = list?.match(/\d+/g)?.map((digits) => ({ number: Number(digits) })) ?? [];
  const title = after.replace(/^[\s:"“]+/, "").replace(/[\s."”|]{1,9}$/, "");
  return numbers.length || hasObjects || !title ? numbers : [{ target: title.slice(0, 200) }];
}
