import { linksIn } from "./links.ts";
import { LIST_ITEM, plainText } from "./markdown.ts";
import { folderKey, kindsOf, type Note } from "./parse.ts";

/** Someone whom a note gives a part, with how much that part says about who works on it. */
export interface Role {
  /** A link's target, or a name as written. */
  name: string;
  role: string;
  weight: number;
  line: number;
}

const ROLES: [RegExp, number][] = [
  [/^((\w+ )?owner|owned by|dri|responsible|accountable)s?$/, 10],
  [/^((\w+ )?lead(er)?|led by|(project|product|program) manager|pm|driver|run by|managed by)s?$/, 9],
  [/^(maintainer|maintained by)s?$/, 8],
  [/^((co )?author|creator|developer|(written|created|authored|developed|built|made|designed) by|by)s?$/, 7],
  [/^(assignee|assigned( to)?|decider|decision maker|(decided|proposed) by|(point of )?contact|champion)s?$/, 6],
  [/^((team )?member|contributor|collaborator|engineer|designer|artist|director|host)s?$/, 4],
  [
    /^(people|person|who|with|attendee|participant|present|guest|reviewer|approver|stakeholder|sponsor|consulted)s?$/,
    2,
  ],
];
const BYLINE =
  /\b((?:owned|led|run|managed|maintained|written|created|authored|developed|built|made|designed|decided|proposed) by|^\W*by|(?:owner|lead|maintainer|author) is)[:*_ ]+/gi;
const NAME =
  /^@[\w./-]*\w|^\p{Lu}[\p{L}'’-]*\.?(?: (?:(?:van|von|de|der|da|del|di|la|bin|al) )*\p{Lu}[\p{L}'’-]*\.?){0,3}/u;
const NOBODY =
  /^(tb[dac]|todo|none|n\/?a|unknown|unassigned|nobody|everyone|all|me|null|true|false|the|an?|we|this|it)$/i;
const PERSON_KIND =
  /^(people|persons?|contacts?|colleagues?|team ?members?|members|staff|employees?|authors?|humans?)$/;

/** Whether a note is about a person, by its folder, its kind or its properties. */
export function isPerson(note: Note): boolean {
  const has = (keys: RegExp): boolean => note.fields.some(({ key, place }) => place === "property" && keys.test(key));
  return note.name.startsWith("@") || has(/^(birthday|pronouns|job title|reports to|first name)$/) ||
    has(/^e ?mail$/) && has(/^(role|phone|team|company|position)$/) ||
    [...note.folders.slice(-1), ...kindsOf(note)].some((kind) => PERSON_KIND.test(folderKey(kind)));
}

/** The parts that a note gives people, in its fields and in lines such as "Written by [[Ana]]". */
export function rolesOf(note: Note): Role[] {
  const weightOf = (role: string): number | undefined => ROLES.find(([keys]) => keys.test(role))?.[1];
  const inFields = note.fields.flatMap(({ key: role, values, place }) => {
    const weight = weightOf(role);
    if (!weight) return [];
    return values.filter(({ text }, index) => place !== "heading" || index === 0 || LIST_ITEM.test(text))
      .flatMap(({ text, line }) =>
        namesIn(text, note, place !== "heading").map((name) => ({ name, role, weight, line }))
      );
  });
  const inLines = note.prose.flatMap((text, index) =>
    [...text.matchAll(BYLINE)].flatMap(({ 0: whole, 1: words, index: start }) => {
      const role = words.toLowerCase().replace(/^\W+| is$/g, "");
      // A sentence may be about something else, so it counts for a little less than a field.
      const weight = weightOf(role)! - 1;
      const rest = text.slice(start + whole.length, start + 400);
      if (role === "by" && !/^[[@]/.test(rest) && text.length > 40) return [];
      return namesIn(rest, note, false).map((name) => ({ name, role, weight, line: index + 1 }));
    })
  );
  return [...inFields, ...inLines];
}

/** The names that a text starts with, up to the first thing that is none. In a field, a name may be in lower case. */
function namesIn(text: string, note: Note, isField: boolean): string[] {
  const names = [];
  let rest = text.slice(0, 2_000).replace(LIST_ITEM, "");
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
