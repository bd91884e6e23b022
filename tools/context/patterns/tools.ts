import * as z from "zod";
import { plural, shorten } from "#base/format.ts";
import { replacementFor } from "#base/secrets/write_back.ts";
import { type Context, defineTool, paging } from "#sdk";
import { fields, indented, oneLine } from "../fields.ts";
import type { Settings } from "../settings.ts";
import { reading, writing } from "../store/access.ts";
import { findPatterns as find } from "./finding.ts";
import { combined, findDuplicate, type Pattern, patternOf, removePattern, savePattern } from "./records.ts";

const MAX_QUERY = 200_000;
const MISTAKE_PREVIEW = 400;

export const learnPattern = defineTool({
  name: "learn_pattern",
  description: "Remember a mistake and its correction, so that it is not made again.",
  effect: "stores",
  input: {
    mistake: fields.text.describe("What went wrong, with the error's own words"),
    correction: fields.text,
    severity: fields.level.optional(),
    package: fields.package,
    auto_fix: fields.optionalText.describe("A command or patch to show; never run"),
  },
  positional: ["mistake", "correction"],
  run: (given, context: Context<Settings>) =>
    writing(context, (store) => {
      const known = findDuplicate(store, given);
      const now = new Date().toISOString();
      const told = {
        mistake: given.mistake,
        correction: replacementFor(known?.correction, given.correction, `"correction"`),
        severity: given.severity ?? known?.severity ?? "medium",
        package: (given.package ?? known?.package) || null,
        auto_fix: replacementFor(known?.auto_fix, (given.auto_fix ?? known?.auto_fix) || null, `"auto_fix"`),
        times_seen: 1,
        first_seen: now,
        last_seen: now,
        earlier_corrections: [],
      };
      const pattern = known
        ? { ...known, ...combined(known, told), times_seen: known.times_seen + 1 }
        : { ...told, uid: crypto.randomUUID() };
      return patternOf(store, savePattern(store, pattern));
    }),
  render: ({ id, times_seen }) =>
    times_seen === 1
      ? `Learned pattern #${id}.`
      : `Pattern #${id} was known, and has now been seen ${times_seen} times.`,
});

export const findPatterns = defineTool({
  name: "find_patterns",
  description:
    "Find this project's past mistakes and their corrections. Call it on an error, or before work of a kind that has gone wrong.",
  effect: "reads",
  input: {
    query: z.string().max(MAX_QUERY).optional().describe("Words, or a pasted error or stack trace"),
    package: fields.package,
    severity: fields.level.optional().describe("This or worse"),
    ...paging(10),
  },
  positional: ["query..."],
  paged: "patterns",
  run: (filter, context: Context<Settings>) => reading(context, (store) => find(store, filter)),
  render: ({ patterns, total }, { query }) =>
    total === 0
      ? `No patterns${query ? " match" : ""}. Record a mistake and its correction with learn_pattern.`
      : [`${plural(total, "pattern")}, ${query ? "best match" : "gravest"} first.`, ...patterns.map(describe)].join(
        "\n",
      ),
});

export const forgetPattern = defineTool({
  name: "forget_pattern",
  description: "Delete a pattern that is wrong or out of date.",
  effect: "stores",
  destructive: true,
  input: { id: fields.id },
  positional: ["id"],
  run: ({ id }, context: Context<Settings>) => writing(context, (store) => removePattern(store, id)),
  render: (pattern) => `Forgot ${describe(pattern)}`,
});

function describe({ id, mistake, correction, severity, package: name, auto_fix, times_seen }: Pattern): string {
  const facts = [severity, name && oneLine(name), times_seen > 1 && `seen ${times_seen} times`].filter(Boolean);
  return [
    `#${id} [${facts.join("; ")}] ${shorten(oneLine(mistake), MISTAKE_PREVIEW)}`,
    `  Correction: ${indented(correction)}`,
    ...auto_fix ? [`  Suggested fix (not run): ${indented(auto_fix)}`] : [],
  ].join("\n");
}
