// Which variables a Compose file or a source file reads, and whether it can do without each.

/** One place that reads a variable. */
export interface Use {
  name: string;
  line: number;
  /** "optional" if it has a default or is only tested; "asserted" if the program stops without it. */
  need: "optional" | "read" | "asserted";
}

const NAME = "[A-Z][A-Z0-9_]*";
const READERS = [
  String.raw`(?:process\.env|import\.meta\.env|Bun\.env)\.(${NAME})\b`,
  String.raw`(?:process\.env|os\.environ|\bENV|\$_ENV)\[["'](${NAME})["']\]`,
  String.raw`\b(?:[Gg]etenv|env\.get|environ\.get|ENV\.fetch|env::var|LookupEnv|env!?)\(\s*["'](${NAME})["']\s*[,)]`,
];
const READER = new RegExp(READERS.join("|"), "g");
const COMMENT = /^\s*(\/\/|#|\*|\/\*)/;
/** What follows a read that has a default, is compared, or is assigned to. */
const FALLS_BACK = /^[\s)]*(\?|\|\||&&|[!=]=|=[^>]|or\b|and\b|if\b|\.(unwrap_or|ok\(|is_ok|is_err|presence))/;
const IS_TESTED = /(\b(if|unless|while|not|typeof|Boolean|delete|del)\b[\s(!]*|!|&&|\|\||\?\?)\s*[\w.]*$/;
const STOPS = /\b(throw|raise|panic|exit|Fatal\w*)\b|\.(unwrap|expect)\(/;
/** How much of a line counts on each side of a read, which bounds the work on minified code. */
const NEARBY = 80;

/** The reads of variables in source code. */
export function usesInCode(text: string): Use[] {
  const lines = text.split("\n");
  return lines.flatMap((line, at) =>
    COMMENT.test(line) ? [] : [...line.matchAll(READER)].map(({ 0: read, 1: a, 2: b, 3: c, index }) => {
      const end = index + read.length;
      const before = line.slice(Math.max(0, index - NEARBY), index);
      const after = `${line.slice(end, end + NEARBY)}\n${lines[at + 1]?.slice(0, NEARBY) ?? ""}`;
      return { name: a ?? b ?? c, line: at + 1, need: needOf(before, read, after) };
    })
  );
}

/** `after` includes the next line, which may have the `throw` of a check or the default of a long line. */
function needOf(before: string, read: string, after: string): Use["need"] {
  const [rest] = after.split("\n");
  const isTestedForAbsence = /(!|\bnot )[\w.]*$/.test(before) || /^\s*===? *(""|undefined|nil)/.test(rest);
  if (isTestedForAbsence) return STOPS.test(after) ? "asserted" : "optional";
  if (IS_TESTED.test(before)) return "optional";
  if (/^!(?!=)/.test(rest) || STOPS.test(rest)) return "asserted";
  const hasDefault = /,$|^LookupEnv/.test(read) || /^ENV\.fetch\S* *\{/.test(read + rest);
  return hasDefault || FALLS_BACK.test(rest) || /^\s*(\?\?|\|\|)/.test(after) ? "optional" : "read";
}

/** The variables that a Compose file fills in. `$$` is an escape. */
export function usesInCompose(text: string): Use[] {
  return text.split("\n").flatMap((line, at) =>
    [...line.replace(/(^|\s)#.*/, "").matchAll(/\$\$|\$\{(\w+)(:?[-+])?|\$([A-Za-z_]\w*)/g)]
      .filter(([whole]) => whole !== "$$")
      .map(([, braced, fallback, bare]): Use => (
        { name: braced ?? bare, line: at + 1, need: fallback ? "optional" : "asserted" }
      ))
  );
}

/** The variables that a Compose file gives its containers, so that their code needs no env file for them. */
export function givenByCompose(text: string): string[] {
  return [...text.matchAll(new RegExp(`[ \\t{,[]["']?(${NAME})["']?(?:=|: +)\\S`, "g"))].map(([, name]) => name);
}
