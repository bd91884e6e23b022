import { MASK, Masker } from "../../lib/mask.ts";
import type { Container } from "./containers.ts";

const SECRET_NAME = /pass(word|wd|phrase)?$|pwd$|secret|token$|(api|access|private|_|-)key$|credentials?$|salt$|auth$/i;
// Such a value is a switch or the place of a secret, and masking it would blank ordinary words in a log.
const NO_SECRET = /^(.{0,3}|true|false|none|\/.*\/.*)$/i;

/** A container's variables, as names and values. */
export function variablesOf({ Config }: Container): [string, string][] {
  return (Config.Env ?? []).map((entry) => entry.split(/=(.*)/s)).map(([name, value = ""]) => [name, value]);
}

/** Masks the secrets that a container was given, by variable or by flag, wherever its command or its log repeats them. */
export function maskerFor(container: Container): Masker {
  const masker = new Masker();
  for (const [name, value] of [...variablesOf(container), ...flagsOf(container.Args ?? [])]) {
    if (value.includes("://")) masker.addFromUrl(value);
    else if (SECRET_NAME.test(name) && !NO_SECRET.test(value) && value !== MASK) masker.add(value);
  }
  return masker;
}

/** Each `--name value` and `name=value` in a command, whether as arguments or inside a shell's script. */
function flagsOf(args: string[]): [string, string][] {
  const inScripts = args.map((arg) =>
    (arg.match(/(?:[^\s"';]|"[^"]*"|'[^']*')+/g) ?? []).map((word) => word.replace(/["']/g, ""))
  );
  return [args, ...inScripts].flatMap((words) =>
    words.flatMap((word, at): [string, string][] => {
      const [name, value] = word.split(/=(.*)/s);
      if (/\s/.test(name)) return [];
      if (value !== undefined) return [[name, value]];
      return name.startsWith("-") && /^[^-]/.test(words[at + 1] ?? "") ? [[name, words[at + 1]]] : [];
    })
  );
}
