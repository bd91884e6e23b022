import { basename } from "node:path";
import { isAside } from "./format.ts";
import { numberIn, type Reference, type Relation } from "./note/claims.ts";
import { familyOf } from "./note/status.ts";
import { type Listed, nearestTo, type Notes } from "./notes.ts";

/** That one decision changes another. */
export interface Change {
  old: Listed;
  new: Listed;
  relation: Relation;
}

// Where two records disagree, the more particular statement is believed.
const PRECEDENCE: Relation[] = ["amends", "supersedes", "partly_supersedes"];

let latest: { revision: number; decisions: Decisions } | undefined;

/** How the decisions in the notes replace one another. */
export class Decisions {
  readonly changes: Change[];
  #byOld: Map<number, Change[]>;
  #byNew: Map<number, Change[]>;

  private constructor(notes: Notes) {
    const changes = new Map<string, Change>();
    for (const note of notes.labelled("changes", "decisions")) {
      for (const { relation, ...sides } of note.decision!.claims) {
        const [old, next] = [sides.old, sides.new].map((side) => side ? referredTo(side, note, notes) : note);
        if (!old || !next || old === next) continue;
        const key = `${old.path}\0${next.path}`;
        const rival = changes.get(key)?.relation ?? relation;
        if (PRECEDENCE.indexOf(relation) >= PRECEDENCE.indexOf(rival)) changes.set(key, { old, new: next, relation });
      }
    }
    this.changes = [...changes.keys()].sort().map((key) => changes.get(key)!);
    this.#byOld = Map.groupBy(this.changes, ({ old }) => old.id);
    this.#byNew = Map.groupBy(this.changes, (change) => change.new.id);
  }

  static of(notes: Notes): Decisions {
    const { revision } = notes.collection;
    if (latest?.revision !== revision) latest = { revision, decisions: new Decisions(notes) };
    return latest.decisions;
  }

  /** The decisions that have changed this one in some way. */
  successors(note: Listed, relation: Relation = "supersedes"): Listed[] {
    return (this.#byOld.get(note.id) ?? []).filter((change) => change.relation === relation && hasEffect(change))
      .map((change) => change.new);
  }

  /** The ends of the chains that start at a decision: itself if nothing replaces it, and none in a cycle. */
  current(note: Listed): Listed[] {
    const reached = new Map([[note.id, note]]);
    for (const step of reached.values()) for (const next of this.successors(step)) reached.set(next.id, next);
    return [...reached.values()].filter((step) => this.successors(step).length === 0);
  }

  /** What to read in place of a note, if it is superseded. */
  replacement(note: Listed): Listed | undefined {
    const [next] = this.successors(note);
    return next && (this.current(note).at(-1) ?? next);
  }

  /** The notes in their order, but with what replaces each just before it. */
  successorsFirst(ranked: Listed[], isAllowed: (successor: Listed) => boolean): Listed[] {
    const all = ranked.flatMap((note) => {
      const successor = this.replacement(note);
      return successor && isAllowed(successor) ? [successor, note] : note;
    });
    return [...new Map(all.map((note) => [note.id, note])).values()];
  }

  /** Whether a decision never held, or holds no longer. */
  hasLapsed(note: Listed): boolean {
    return ["superseded", "deprecated", "rejected"].includes(familyOf(this.status(note) ?? ""));
  }

  /** Whether a decision has been taken, and has not lapsed. */
  isInForce(note: Listed): boolean {
    return !this.hasLapsed(note) && familyOf(this.status(note) ?? "") !== "proposed";
  }

  /** A decision's status, which its successor may state when the record itself was never updated. */
  status(note: Listed): string | undefined {
    const own = note.decision?.status;
    if (this.successors(note).length) return "superseded";
    return own !== "superseded" && this.successors(note, "partly_supersedes").length ? "partly superseded" : own;
  }

  /** Every change that is connected with a decision, however distantly. */
  around({ id }: Listed): Change[] {
    const reached = new Set([id]);
    for (const step of reached) {
      for (const change of this.#byOld.get(step) ?? []) reached.add(change.new.id);
      for (const change of this.#byNew.get(step) ?? []) reached.add(change.old.id);
    }
    return this.changes.filter(({ old }) => reached.has(old.id));
  }
}

/** A proposal has changed nothing yet, and neither has a rejected one, unless the old record says so itself. */
export function hasEffect(change: Change): boolean {
  return Boolean(change.old.decision?.status?.endsWith("superseded")) ||
    !["proposed", "rejected"].includes(familyOf(change.new.decision?.status ?? ""));
}

/** A link is trusted before a number. Each team counts from 1, so a number means the nearest record, or none. */
function referredTo({ target, number }: Reference, from: Listed, notes: Notes): Listed | undefined {
  const linked = target ? notes.follow(target, from) : undefined;
  // A link that was copied from another record, or never filled in, may lead back to its own note.
  const isMisdirected = linked?.id === from.id && number !== undefined && number !== from.decision?.number;
  if (linked && !isMisdirected) return isAside(linked) || linked.kind === "person" ? undefined : linked;
  const wanted = number ?? numberIn(basename(target ?? ""));
  const numbered = wanted === undefined ? [] : nearestTo(from, notes.labelled("number", String(wanted)));
  return numbered.length === 1 ? numbered[0] : undefined;
}
