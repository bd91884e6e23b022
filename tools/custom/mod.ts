import { defineToolset } from "#sdk";
import { postgresSection } from "#clients/postgres/source.ts";
import { checkDeclared } from "./checks.ts";
import { declare, type Declared, grantOf, toolOf } from "./declared.ts";
import { toolsSection } from "./keys.ts";
import { type Module, readSource } from "./module/sources.ts";
import { declareResources, type FileResource, resourceOf, resourcesSection } from "./resources.ts";

/** What the config declares. A sandbox has one tool of it, or the resources. */
export interface Settings {
  tools: Declared[];
  resources: FileResource[];
}

export const custom = defineToolset({
  name: "custom",
  summary: "Tools that this user has declared.",
  on: ["tools", "resources"],
  sections: { tools: toolsSection, resources: resourcesSection, postgres: postgresSection },
  configure(config, host): Settings {
    // An unset variable fails the tools that need it, and no others.
    host.unset(["postgres"]);
    return { tools: declare(config, host), resources: declareResources(config.resources ?? {}, host) };
  },
  split: ({ tools, resources }) => ({
    ...Object.fromEntries(tools.map((tool) => [tool.name, { tools: [tool], resources: [] }])),
    ...(resources.length > 0 || tools.length === 0) && { custom: { tools: [], resources } },
  }),
  grant: ({ tools: [tool] }) => tool ? grantOf(tool) : {},
  tools: [],
  offer: ({ tools }) => tools.map(toolOf),
  undescribed: ({ tools: [tool] }) => tool?.undescribed,
  describe: async (context) => (await import("./module/run.ts")).describeModule(moduleIn(context.settings)!, context),
  workingFolder: (settings) => moduleIn(settings)?.workingFolder,
  hostService: (settings) => ({ answer: (path) => readSource(String(path), moduleIn(settings)!) }),
  serves: ({ resources }) => resources.map(({ file }) => file),
  resources: ({ resources }) => resources.map(resourceOf),
  check: (context) => checkDeclared(context.settings, context),
});

/** The module that a sandbox is for, if it is for one. */
function moduleIn({ tools: [tool] }: Settings): Module | undefined {
  return tool?.kind === "module" ? tool.target as Module | undefined : undefined;
}
