import { Masker } from "#base/secrets/masker.ts";
import { isCredential } from "#base/secrets/names.ts";
import type { Container } from "./containers.ts";

/** A container's variables, as names and values. */
export function variablesOf({ Config }: Container): [string, string][] {
  return (Config.Env ?? []).map((entry) => entry.split(/=(.*)/s)).map(([name, value = ""]) => [name, value]);
}

/** Masks the secrets that a container was given, by variable or by flag, wherever its command or its log repeats them. */
export function maskerFor(container: Container): Masker {
  const masker = new Masker();
  for (const [name, value] of [...variablesOf(container), ...flagsOf(container.Args ?? [])]) {
    if (value.includes("://")) masker.addFromUrl(value);
    else if (isCredential(name, value)) masker.add(value);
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
