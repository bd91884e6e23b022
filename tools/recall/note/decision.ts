import { basename } from "node:path";
import { type Claim, claimsOf, numberIn } from "./claims.ts";
import { folderKey, kindsOf, type Note } from "./parse.ts";
import { familyOf, statusOf } from "./status.ts";

/** What a decision's own note says of it. */
export interface Decision {
  status?: string;
  number?: number;
  claims: Claim[];
}

const KIND = /^(m?adrs?|((architectur(e|al)|design|technical|tech) )?decisions?( (records?|logs?))?)$/;
const TITLE = /^\W*(m?adr[-_ #:]*\d|adr:|decision( record)?( ?[:–—]| - |[-_ #]*\d))/i;
const INDEX = /^(readme|_?index|toc|summary|contents|overview|home|contributing|changelog|process)\.\w+$/i;
const DECISION_HEADING = /^(the )?decision( outcome| and \w+)?$/;
const CONTEXT_HEADING = /^(context|consequences|problem statement|(considered )?options|alternatives|rationale)/;

/** The decision that a note records, if it is a record and not an index of them. */
export function decisionOf(note: Note): Decision | undefined {
  const { name, title, fields } = note;
  const hasHeading = (keys: RegExp): boolean => fields.some(({ key }) => keys.test(key));
  const status = statusOf(note);
  const family = status && familyOf(status);
  const id = fields.find(({ key, place }) => /^(id|adr|number|adr (id|number))$/.test(key) && place !== "heading");
  // Titles are copied from record to record, number and all, so the file's name comes first.
  const number = numberIn(name) ?? numberIn(id?.values[0]?.text ?? "") ??
    (/^\W*(adr|decision|\d+[.:] )/i.test(title) ? numberIn(title) : undefined);
  const isFiledSo = note.folders.some((folder, depth, all) =>
    KIND.test(folderKey(folder)) && (depth > 0 || all.length <= 2)
  );
  const isCalledSo = TITLE.test(title) || TITLE.test(name) || kindsOf(note).some((kind) => KIND.test(folderKey(kind)));
  const decides = hasHeading(DECISION_HEADING);
  const hasVerdict = ["accepted", "rejected", "deprecated", "proposed"].includes(family ?? "");

  const isOwnFolder = numberIn(name) !== undefined && !basename(note.path).startsWith(name);
  if (INDEX.test(basename(note.path)) && !isOwnFolder || KIND.test(folderKey(name)) && number === undefined) {
    return undefined;
  }
  const isList = note.links.length >= 3 && note.links.length * 2 >= note.prose.filter(Boolean).length;
  if (!status && !decides && (isList || /\b(index|log|moc)$/i.test(name) && number === undefined)) return undefined;

  const isRecord = isFiledSo || isCalledSo || /superseded|decided/.test(status ?? "") ||
    decides && (hasVerdict || hasHeading(CONTEXT_HEADING) && !hasHeading(/^(attendees|participants|agenda)$/)) ||
    hasVerdict && /^\W*([a-z]{2,4}[-_ ]?)?(0\d|\d{8}-)/i.test(name);
  if (!isRecord && !note.lines.some((line) => /super[sc]ede/i.test(line))) return undefined;
  const claims = claimsOf(note, status);
  return isRecord || claims.some(({ isLabel }) => isLabel) ? { status, number, claims } : undefined;
}
