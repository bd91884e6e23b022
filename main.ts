import { start } from "#faces/start.ts";

await start({
  all: async () => (await import("./tools/mod.ts")).toolsets,
  one: async (name) => (await import(`./tools/${name}/mod.ts`))[name],
});
