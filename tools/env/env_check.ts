import * as z from "zod";
import { messageOf } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { type Check, type Context, defineTool } from "#sdk";
import { type App, chosenApps, type Settings } from "./apps.ts";
import type { NeededVariables } from "./scan.ts";
import { faultOf } from "./validity.ts";
import { loadApp } from "./variables.ts";

/** The result of comparing an app's env files with its example, its Compose files and its code. */
interface Verdict extends Record<"missing" | "empty" | "invalid" | "unused" | "problems", string[]> {
  name: string;
  ok: boolean;
  /** Why each invalid name is invalid, and which file needs each missing name that the example lacks. */
  reasons: Record<string, string>;
}

export const envCheck = defineTool({
  name: "env_check",
  description:
    "Check each app's .env files against its example, Compose and code: names that are missing, empty, invalid or unused.",
  effect: "reads",
  input: { app: z.string().optional() },
  positional: ["app"],
  narrow: "Name one app",
  async run({ app }, context: Context<Settings>) {
    const apps = chosenApps(context.settings, app);
    return { apps: await Promise.all(apps.map((app) => (apps.length === 1 ? judge : judgeOrExplain)(app, context))) };
  },
  healthy: ({ apps }) => apps.every(({ ok }) => ok),
  render: ({ apps }) =>
    [
      ...apps.length > 1 ? [`${apps.filter(({ ok }) => ok).length} of ${plural(apps.length, "app")} in order.`] : [],
      ...apps.map(describe),
    ].join("\n"),
});

async function judge(app: App, context: Context<Settings>): Promise<Verdict> {
  const { variables, example, optional, problems } = loadApp(app);
  const { required, used, unread } = await context.ask<NeededVariables>({ app: app.name });
  // A name that the example comments out is optional, whatever the code does.
  const needed = Object.keys(required).filter((name) => !optional.includes(name)).sort();
  const isWanted = (name: string): boolean => needed.includes(name) || (example?.has(name) ?? true);
  const isUsed = (name: string): boolean => isWanted(name) || optional.includes(name) || used.includes(name);
  const all = [...variables.values()];
  const faults = all.filter(({ name, value }) => value.trim() && isUsed(name))
    .map((variable) => [variable.name, faultOf(variable, example?.get(variable.name)?.value)])
    .filter(([, fault]) => fault);
  const undeclared = needed.filter((name) => !example?.has(name) && !variables.has(name));
  const missing = [...[...example?.keys() ?? []].filter((name) => !variables.has(name)), ...undeclared];
  const empty = all.filter(({ name, value }) => !value.trim() && isWanted(name)).map(({ name }) => name);
  const ok = missing.length + empty.length + faults.length + problems.length === 0;
  if (!app.example) {
    problems.push("It has no example, so only Compose and the code say what is missing, and nothing is called unused");
  }
  if (unread > 0) {
    problems.push(`${plural(unread, "source file")} could not be searched, because of the limits on size and number`);
  }
  const reasons = Object.fromEntries([...faults, ...undeclared.map((name) => [name, `read at ${required[name]}`])]);
  const unused = [...variables.keys()].filter((name) => !isUsed(name));
  return { name: app.name, ok, missing, empty, invalid: faults.map(([name]) => name!), unused, reasons, problems };
}

/** An unreadable file in one app must not hide the results for the others. */
async function judgeOrExplain(app: App, context: Context<Settings>): Promise<Verdict> {
  try {
    return await judge(app, context);
  } catch (error) {
    const none = { missing: [], empty: [], invalid: [], unused: [], reasons: {} };
    return { name: app.name, ok: false, ...none, problems: [messageOf(error)] };
  }
}

function describe({ name, ok, missing, empty, invalid, unused, reasons, problems }: Verdict): string {
  const withReason = (name: string): string => reasons[name] ? `${name} (${reasons[name]})` : name;
  const lists = { missing: missing.map(withReason), empty, invalid: invalid.map(withReason), unused };
  return [
    `${name}: ${ok ? "ok" : "needs attention"}`,
    ...Object.entries(lists).filter(([, names]) => names.length).map(([kind, names]) => `${kind}: ${names.join(", ")}`),
    ...problems,
  ].join("\n  ");
}

/** Whether each app's files can be read, for `toolbox doctor`. */
export async function checkApps(context: Context<Settings>): Promise<Check[]> {
  const verdicts = await Promise.all(context.settings.apps.map((app) => judgeOrExplain(app, context)));
  return verdicts.map(({ name, ok }) => ({
    name: `env.${name}`,
    status: ok ? "ok" : "warning",
    detail: ok ? "Its env files are in order" : `Its env files need attention. Run: toolbox env-check ${name}`,
  }));
}
