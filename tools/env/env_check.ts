import * as z from "zod";
import { messageOf } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { type Check, type Context, defineTool } from "#sdk";
import { type App, chosenApps, type Settings } from "./apps.ts";
import { faultOf } from "./validity.ts";
import { loadApp } from "./variables.ts";

/** How an app's env files stand against its example. */
interface Verdict extends Record<"missing" | "empty" | "invalid" | "unused" | "problems", string[]> {
  name: string;
  ok: boolean;
  /** Why each invalid name is so. */
  reasons: Record<string, string>;
}

export const envCheck = defineTool({
  name: "env_check",
  description: "Check each app's .env files against its example: names that are missing, empty, invalid or unused.",
  effect: "reads",
  input: { app: z.string().optional() },
  positional: ["app"],
  narrow: "Name one app",
  run({ app }, { settings }: Context<Settings>) {
    const apps = chosenApps(settings, app);
    return { apps: apps.map(apps.length === 1 ? judge : judgeOrExplain) };
  },
  healthy: ({ apps }) => apps.every(({ ok }) => ok),
  render: ({ apps }) =>
    [
      ...apps.length > 1 ? [`${apps.filter(({ ok }) => ok).length} of ${plural(apps.length, "app")} in order.`] : [],
      ...apps.map(describe),
    ].join("\n"),
});

function judge(app: App): Verdict {
  const { variables, example, optional, problems } = loadApp(app);
  const isWanted = (name: string): boolean => example?.has(name) ?? true;
  const isUsed = (name: string): boolean => isWanted(name) || optional.includes(name);
  const all = [...variables.values()];
  const faults = all.filter(({ name, value }) => value.trim() && isUsed(name))
    .map((variable) => [variable.name, faultOf(variable, example?.get(variable.name)?.value)])
    .filter(([, fault]) => fault);
  const missing = [...example?.keys() ?? []].filter((name) => !variables.has(name));
  const empty = all.filter(({ name, value }) => !value.trim() && isWanted(name)).map(({ name }) => name);
  const ok = missing.length + empty.length + faults.length + problems.length === 0;
  if (!app.example) problems.push("It has no example, so nothing can be called missing or unused");
  const reasons = Object.fromEntries(faults);
  const unused = [...variables.keys()].filter((name) => !isUsed(name));
  return { name: app.name, ok, missing, empty, invalid: Object.keys(reasons), unused, reasons, problems };
}

/** One app's unreadable file must not hide the others' news. */
function judgeOrExplain(app: App): Verdict {
  try {
    return judge(app);
  } catch (error) {
    const none = { missing: [], empty: [], invalid: [], unused: [], reasons: {} };
    return { name: app.name, ok: false, ...none, problems: [messageOf(error)] };
  }
}

function describe({ name, ok, missing, empty, invalid, unused, reasons, problems }: Verdict): string {
  const lists = { missing, empty, invalid: invalid.map((name) => `${name} (${reasons[name]})`), unused };
  return [
    `${name}: ${ok ? "ok" : "needs attention"}`,
    ...Object.entries(lists).filter(([, names]) => names.length).map(([kind, names]) => `${kind}: ${names.join(", ")}`),
    ...problems,
  ].join("\n  ");
}

/** Whether each app's files can be read, for `toolbox doctor`. */
export function checkApps({ apps }: Settings): Check[] {
  return apps.map(judgeOrExplain).map(({ name, ok }) => ({
    name: `env.${name}`,
    status: ok ? "ok" : "warning",
    detail: ok ? "Its env files are in order" : `Its env files need attention. Run: toolbox env-check ${name}`,
  }));
}
