// libpq's `options`: words separated by white space, in which a backslash escapes the next character.

/** The option that puts one schema on the search path. */
export function searchPathOption(schema: string): string {
  return `-c search_path="${schema.replace(/[\\\s]/g, "\\$&").replaceAll('"', '""')}"`;
}

/** The settings written as `-c name=value`, `-cname=value` or `--name=value`. The last of one name counts. */
export function settingsIn(options = ""): Map<string, string> {
  const words = (options.match(/(?:\\.|[^\s\\])+/gs) ?? []).map((word) => word.replace(/\\(.)/gs, "$1"));
  const settings = new Map<string, string>();
  for (const [index, word] of words.entries()) {
    const option = words[index - 1] === "-c" ? `-c${word}` : word;
    const [, name, value] = /^-[c-]([^=]+)=(.*)$/s.exec(option) ?? [];
    if (name) settings.set(name.replaceAll("-", "_").toLowerCase(), value);
  }
  return settings;
}
