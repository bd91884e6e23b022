import * as z from "zod";
import { plural } from "#base/format.ts";
import { type Context, defineTool } from "#sdk";
import { chosenApps, type Settings } from "./apps.ts";
import { loadApp } from "./variables.ts";

export const envList = defineTool({
  name: "env_list",
  description: "List the variable names that each app's .env files set, and which file each comes from. No values.",
  effect: "reads",
  input: { app: z.string().optional() },
  positional: ["app"],
  narrow: "Name one app",
  run: ({ app }, { settings }: Context<Settings>) => ({
    apps: chosenApps(settings, app).map((app) => {
      const { variables, problems } = loadApp(app);
      const listed = [...variables.values()].map(({ name, file, line, value, overrides }) => (
        { name, file, line, empty: !value.trim(), overrides }
      ));
      return { name: app.name, variables: listed, problems };
    }),
  }),
  render: ({ apps }, _input, view) =>
    apps.map(({ name, variables, problems }) => {
      const byFile = [...Map.groupBy(variables, ({ file }) => file)].map(([file, some]) => {
        const names = some.map(({ name, empty, overrides }) =>
          `${name}${empty ? " (empty)" : ""}${overrides.length ? " (overrides)" : ""}`
        );
        return `${view.path(file)}: ${names.join(", ")}`;
      });
      return [`${name}: ${plural(variables.length, "name")}`, ...byFile, ...problems].join("\n  ");
    }).join("\n"),
});
