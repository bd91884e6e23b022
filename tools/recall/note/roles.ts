import { cellsOf, LIST_ITEM, plainText, TABLE_RULE } from "#engines/markdown/outline.ts";
import { fieldKey } from "./fields.ts";
import { linksIn } from "./links.ts";
import { folderKey, kindsOf, type Note } from "./parse.ts";
import { withoutStruckOut } from "./status.ts";

/** Someone whom a note gives a part, with how much that part says about who works on it. */
export interface Role {
  /** A link's target, or a name as written. */
  name: string;
  role: string;
  weight: number;
  line: number;
  /** What the part is in, where that is not the note or its section. */
  subject?: string;
}

const ROLES: [RegExp, number][] = [
  [/^(previous|prior|former|past|old|ex|original) (owner|lead|dri|maintainer|pm)s?$/, 2],
  [/^((\w+ )?owner|owned by|dri|responsible|accountable)s?$/, 10],
  [/^((\w+ )?lead(er)?|led by|(project|product|program) manager|pm|driver|run by|managed by)s?$/, 9],
  [/^(maintainer|maintained by)s?$/, 8],
  [/^((co )?author|creator|developer|(written|created|authored|developed|built|made|designed) by|by)s?$/, 7],
  [/^(assignee|assigned( to)?|decider|decision maker|(decided|proposed) by|(point of )?contact|champion)s?$/, 6],
  [/^(team|(team )?member|contributor|collaborator|engineer|designer|artist|director|host)s?$/, 4],
  [
    /^(people|person|who|with|attendee|participant|present|guest|reviewer|approver|stakeholder|sponsor|consulted)s?$/,
    2,
  ],
];
const BYLINE =
  /\b((?:owned|led|run|managed|maintained|written|created|authored|developed|built|made|designed|decided|proposed) by|^\W*by|(?:owner|lead|maintainer|author) is)[:*_ ]+/gi;
const NAME =
  /^@[\w./-]*\w|^\p{Lu}[\p{L}'’-]*\.?(?: (?:(?:van|von|de|der|da|del|di|la|bin|al) )*\p{Lu}[\p{L}'’-]*\.?){0,3}/u;
const VERB_ROLES: Record<string, string> = { owns: "owner", leads: "lead", maintains: "maintainer" };
const ROLE_VERB = / (?:now |still |currently )?(owns|leads|maintains) (?!to\b)([^.,;]{1,80})/g;
const NOBODY =
  /^(tb[dac]|todo|none|n\/?a|unknown|unassigned|nobody|everyone|all|me|null|true|false|the|an?|we|this|that|it|he|she|who|no one)$/i;
const PERSON_KIND =
  /^(people|persons?|contacts?|colleagues?|team ?members?|members|staff|employees?|authors?|humans?)$/;

/** Whether a note is about a person, by its folder, its kind or its properties. */
export function isPerson(note: Note): boolean {
  const has = (keys: RegExp): boolean => note.fields.some(({ key, place }) => place === "property" && keys.test(key));
  return note.name.startsWith("@") || has(/^(birthday|pronouns|job title|reports to|first name)$/) ||
    has(/^e ?mail$/) && has(/^(role|phone|team|company|position)$/) ||
    [...note.folders.slice(-1), ...kindsOf(note)].some((kind) => PERSON_KIND.test(folderKey(kind)));
}

/** The parts that a note gives people: in its fields, its tables, and sentences such as "Written by [[Ana]]". */
export function rolesOf(note: Note): Role[] {
  return [...inFields(note), ...inColumns(note), ...inBylines(note), ...inSentences(note)];
}

function weightOf(role: string): number | undefined {
  return ROLES.find(([keys]) => keys.test(role))?.[1];
}

function inFields(note: Note): Role[] {
  return note.fields.flatMap(({ key: role, values, place }) => {
    const weight = weightOf(role);
    if (!weight) return [];
    return values.filter(({ text }, index) => place !== "heading" || index === 0 || LIST_ITEM.test(text))
      .flatMap(({ text, line }) =>
        namesIn(text, note, place !== "heading").map((name) => ({ name, role, weight, line }))
      );
  });
}

/** A table with a column such as "Owner" gives a part in whatever each row names first. */
function* inColumns(note: Note): Generator<Role> {
  let header: string[] = [];
  for (const [index, text] of note.prose.entries()) {
    if (!text.includes("|")) header = [];
    else if (TABLE_RULE.test(text)) header = cellsOf(note.prose[index - 1] ?? "").map(fieldKey);
    else if (header.some(weightOf)) {
      const cells = cellsOf(text);
      const subject = cells.find((cell, column) => !weightOf(header[column] ?? "") && /\p{L}/u.test(cell)) ?? "";
      for (const [column, role] of header.entries()) {
        const weight = weightOf(role);
        if (!weight) continue;
        for (const name of namesIn(cells[column] ?? "", note, true)) {
          yield { name, role, weight, line: index + 1, subject };
        }
      }
    }
  }
}

function inBylines(note: Note): Role[] {
  return note.prose.flatMap((text, index) =>
    [...text.matchAll(BYLINE)].flatMap(({ 0: whole, 1: words, index: start }) => {
      const role = words.toLowerCase().replace(/^\W+| is$/g, "");
      // A sentence may be about something else, so it counts for a little less than a field.
      const weight = weightOf(role)! - 1;
      const rest = text.slice(start + whole.length, start + 400);
      if (role === "by" && !/^[[@]/.test(rest) && text.length > 40) return [];
      return namesIn(rest, note, false).map((name) => ({ name, role, weight, line: index + 1 }));
    })
  );
}

/** "Ana owns billing", or "Ana owns this" in its note. The name must be all of its clause up to the verb. */
function inSentences(note: Note): Role[] {
  return note.prose.flatMap((text, index) =>
    [...text.matchAll(ROLE_VERB)].flatMap(({ 1: verb, 2: object, index: end }) => {
      const clause = text.slice(Math.max(end - 200, 0), end).replace(LIST_ITEM, "").split(/[.,;:!?] /).at(-1)!.trim();
      if (!/^\[\[[^[\]]+\]\]$/.test(clause) && NAME.exec(clause)?.[0] !== clause) return [];
      const role = VERB_ROLES[verb];
      const subject = /^(this|it)( (project|now|one))*( (since|from|as of|until|with)\b|\W*$)/.test(object)
        ? undefined
        : object;
      return namesIn(clause, note, false)
        .map((name) => ({ name, role, weight: weightOf(role)! - 1, line: index + 1, subject }));
    })
  );
}

/** The names that a text starts with, up to the first thing that is none. In a field, a name may be in lower case. */
function namesIn(text: string, note: Note, isField: boolean): string[] {
  const names = [];
  let rest = withoutStruckOut(text.slice(0, 2_000)).replace(LIST_ITEM, "");
  while ((rest = rest.replace(/^(?:[\s,;&/*_"+]|and\b|\([^()]*\)|<[^<>]*>|@(?=\[))+/, ""))) {
    const [link] = rest[0] === "[" ? linksIn(rest, note.definitions) : [];
    const isLinked = link?.start === 0;
    const loose = isField ? /^[\p{L}][\p{L}\d.@_-]*(?: \p{L}+)?(?= *(?:$|[,;(<]))/u.exec(rest)?.[0] : undefined;
    const written = isLinked ? "" : loose ?? NAME.exec(rest)?.[0];
    if (written === undefined) break;
    const name = isLinked
      ? link.target || plainText(link.label)
      : written.replace(/(?<=\p{L}{3})\..*(?<= .*)|\.$/u, "");
    if (name && !NOBODY.test(name)) names.push(name);
    rest = rest.slice(isLinked ? link.end : written.length);
    if (written.endsWith(".") || !/^[*_]*\s*([,;&/(<+[@]|and\b)/.test(rest)) break;
  }
  return names;
}
