import { listOf, proseTerms } from "#engines/search/terms.ts";
import { isAside } from "./format.ts";
import { linksTo, namesOf, type Place } from "./links.ts";
import { nameKey } from "./note/links.ts";
import { type Role, rolesOf } from "./note/roles.ts";
import { bareName, type Listed, type Notes } from "./notes.ts";
import { People } from "./people.ts";
import { Search } from "./search.ts";

/** Someone who works on a topic, with the places that show it, the most telling first. */
export interface Worker {
  name: string;
  note?: Listed;
  signs: Sign[];
}

/** One place that ties someone to a topic. */
export interface Sign extends Place {
  role: string;
  weight: number;
}

/** A note to read for people. `focus` is how much of the whole note is about the topic. */
interface Source {
  note: Listed;
  focus: number;
  /** The line that links to the topic. */
  line?: number;
}

/** What every source of one question is read with. */
interface Inquiry {
  notes: Notes;
  people: People;
  isOnTopic(text: string): boolean;
  hasOwnNote: boolean;
}

const MAX_SOURCES = 150;
const FOCUS = { own: 4, titled: 1.2, filed: 0.8, matched: 0.7, passing: 0.25 };
const WEIGHT = { ownLink: 6, ownMention: 4, sameLine: 3, sameNote: 1 };

/** Ranks the people who are tied to a topic. */
export function workersOn(typed: string, notes: Notes): Worker[] {
  const topic = bareName(typed);
  const search = new Search(notes, topic);
  const own = ownNotes(topic, notes);
  const spellings = [[...search.query.terms.keys()], ...own.flatMap(namesOf).map((name) => listOf(proseTerms(name)))];
  const isOnTopic = (text: string): boolean => {
    const terms = proseTerms(text);
    return spellings.some((all) => all.length > 0 && all.every((term) => terms.includes(` ${term} `)));
  };
  const people = new People(notes);
  const workers = new Map<string, Worker>();
  for (const source of sourcesOf(search, own, notes)) {
    if (!own.includes(source.note) && isOnTopic(source.note.title)) source.focus = FOCUS.titled;
    for (const [who, sign] of signsIn(source, { notes, people, isOnTopic, hasOwnNote: own.length > 0 })) {
      const [name, note] = typeof who === "string" ? [who, undefined] : [who.title, who];
      if (note && (own.includes(note) || note.kind && note.kind !== "person")) continue;
      const key = note?.path ?? nameKey(name);
      if (!workers.has(key)) workers.set(key, { name, note, signs: [] });
      workers.get(key)!.signs.push(sign);
    }
  }
  for (const worker of workers.values()) {
    const sorted = worker.signs.sort((a, b) => b.weight - a.weight);
    worker.signs = [...Map.groupBy(sorted, ({ note }) => note.id).values()].map(([best]) => best);
  }
  // Each further note counts for less, so that no number of mentions outranks an owner.
  const scoreOf = ({ signs }: Worker): number => signs.reduce((sum, { weight }, rank) => sum + weight * 0.4 ** rank, 0);
  return [...workers.values()].sort((a, b) => scoreOf(b) - scoreOf(a));
}

function ownNotes(topic: string, notes: Notes): Listed[] {
  const bare = topic.replace(/^the /i, "").replace(/^project | project$/i, "");
  const found = [topic, bare, `project ${bare}`, `${bare} project`].map((name) => notes.named(name));
  return found.find((named) => named.length > 0)?.filter((note) => !isAside(note)) ?? [];
}

function sourcesOf(search: Search, own: Listed[], notes: Notes): Source[] {
  const linking = (own.length ? own : [search.query.text]).flatMap((end) => linksTo(end, notes))
    .sort((a, b) => Number(b.note.kind === "person") - Number(a.note.kind === "person")).slice(0, MAX_SOURCES);
  const sources: Source[] = [
    ...own.map((note) => ({ note, focus: FOCUS.own })),
    ...linking.map(({ note, line }) => ({ note, line, focus: line <= note.headLines ? FOCUS.filed : FOCUS.passing })),
    ...search.about([], MAX_SOURCES).map(({ note, score }) => (
      { note, focus: Math.min(score, 1) ** 2 * (own.length ? FOCUS.passing : FOCUS.matched) }
    )),
  ];
  return [...Map.groupBy(sources, ({ note }) => note.id).values()].map(([first]) => first)
    .filter(({ note }) => !isAside(note));
}

function* signsIn(
  { note, focus, line: linking }: Source,
  { notes, people, isOnTopic, hasOwnNote }: Inquiry,
): Generator<[Listed | string, Sign]> {
  const parsed = notes.parse(note);
  const onTopic = new Set(
    parsed.lines.flatMap((text, index) => index + 1 === linking || isOnTopic(text) ? index + 1 : []),
  );
  if (note.kind === "person" && focus !== FOCUS.own) {
    const line = linking ?? [...onTopic][0];
    if (line) yield [note, { note, line, role: "own note", weight: linking ? WEIGHT.ownLink : WEIGHT.ownMention }];
    return;
  }
  // In a note on many things, the heading above a line says which of them it is about.
  const isUnderTopic = (line: number): boolean =>
    onTopic.has(parsed.headings.findLast((heading) => heading.line < line)?.line ?? 0);
  // The owner of a note that only refers to the topic is a lead for want of a better.
  const isAboutAll = (line: number): boolean => focus >= FOCUS.filed || !hasOwnNote && line <= note.headLines + 8;
  const shareOf = ({ line, subject }: Role): number => {
    if (subject !== undefined) return isOnTopic(subject) ? FOCUS.titled : 0;
    if (onTopic.has(line) || isUnderTopic(line)) return Math.max(focus, FOCUS.titled);
    return isAboutAll(line) ? focus : 0;
  };
  for (const part of rolesOf(parsed)) {
    const { name, role, weight, line } = part;
    const share = shareOf(part);
    if (share) yield [people.noteOf(name, note) ?? name, { note, line, role, weight: weight * share }];
  }
  const mentions = [
    ...parsed.links.map(({ target, line }) => ({ person: notes.follow(target, note), line })),
    ...parsed.prose.flatMap((text, index) => people.namedIn(text).map((person) => ({ person, line: index + 1 }))),
  ];
  for (const { person, line } of mentions) {
    const near = onTopic.has(line) ? WEIGHT.sameLine : isUnderTopic(line) ? WEIGHT.sameNote : 0;
    const weight = near + (focus >= FOCUS.filed ? WEIGHT.sameNote * focus : 0);
    if (person?.kind === "person" && weight) yield [person, { note, line, role: "mentioned", weight }];
  }
}
