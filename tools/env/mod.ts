import { defineToolset } from "#sdk";
import { envSection, type Settings, settingsFrom } from "./apps.ts";
import { checkApps, envCheck } from "./env_check.ts";
import { envDiff } from "./env_diff.ts";
import { envList } from "./env_list.ts";
import { hostService } from "./host_service.ts";

export const env = defineToolset({
  name: "env",
  summary: "The names in each app's env files, never their values.",
  content: "prose",
  on: ["env"],
  sections: { env: envSection },
  configure: (config, host): Settings => settingsFrom(config.env, host),
  grant: ({ apps }) => ({ read: apps.flatMap(({ files, example }) => [...files, ...example ? [example] : []]) }),
  tools: [envCheck, envList, envDiff],
  hostService,
  check: checkApps,
});
