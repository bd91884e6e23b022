import * as z from "zod";
import { plural } from "#base/format.ts";
import { type Context, defineTool } from "#sdk";
import { appNamed, type Settings } from "./apps.ts";
import { parseEnvFile } from "./parse.ts";
import { layered, loadApp, type Variable } from "./variables.ts";

const side = z.string().min(1);

export const envDiff = defineTool({
  name: "env_diff",
  description:
    "Compare two apps, or two .env files by path: the names that only one has, and those whose values differ.",
  effect: "reads",
  input: { first: side, second: side },
  positional: ["first", "second"],
  async run({ first, second }, context: Context<Settings>) {
    const problems: string[] = [];
    const [a, b] = [await load(first, context, problems), await load(second, context, problems)];
    const shared = [...a.keys()].filter((name) => b.has(name));
    const different = shared.filter((name) => a.get(name)!.value !== b.get(name)!.value);
    return {
      only_first: [...a.keys()].filter((name) => !b.has(name)),
      only_second: [...b.keys()].filter((name) => !a.has(name)),
      different,
      same: shared.length - different.length,
      problems,
    };
  },
  render({ only_first, only_second, different, same, problems }, { first, second }) {
    const lists: [string, string[]][] = [
      [`Only in ${first}`, only_first],
      [`Only in ${second}`, only_second],
      ["Different values", different],
    ];
    const lines = lists.filter(([, names]) => names.length).map(([label, names]) => `${label}: ${names.join(", ")}`);
    return [...lines.length ? lines : ["No name differs."], `The same in both: ${plural(same, "name")}`, ...problems]
      .join("\n");
  },
});

async function load(name: string, context: Context<Settings>, problems: string[]): Promise<Map<string, Variable>> {
  const app = appNamed(context.settings, name);
  if (!app) {
    const { path, text } = await context.ask<{ path: string; text: string }>(name);
    return layered([[path, parseEnvFile(text)]], [], problems);
  }
  const loaded = loadApp(app);
  problems.push(...loaded.problems);
  return loaded.variables;
}
