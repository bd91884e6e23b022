import { stringify } from "smol-toml";

/** A table of the config, under a comment. */
export interface Section {
  /** Such as "postgres.main"; empty for the keys at the top. */
  name: string;
  comment: string;
  keys: Record<string, string | string[] | undefined>;
  /** It is written as comments, for the user to turn on. */
  isOff?: boolean;
}

const HEADER =
  `# toolbox's config for this project, written by "toolbox init". It holds no secret, and allows no change.
# After an edit, run "toolbox init" in a terminal to approve it.`;

/** The text of a config file. */
export function configText(sections: Section[]): string {
  return `${[HEADER, ...sections.map(sectionText)].join("\n\n")}\n`;
}

/** One section as TOML. */
export function sectionText({ name, comment, keys, isOff }: Section): string {
  const pairs = stringify(Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined)));
  const lines = [...name ? [`[${name}]`] : [], ...pairs.split("\n").filter(Boolean)];
  return [`# ${comment.replace(/\p{C}/gu, " ")}`, ...lines.map((line) => isOff ? `# ${line}` : line)].join("\n");
}

/** Escapes a project's text for the config, so that it cannot refer to one of the user's variables. */
export function literal(text: string): string {
  return text.replace(/\$\{(?=[A-Za-z_]\w*\})/g, "$$$&");
}
