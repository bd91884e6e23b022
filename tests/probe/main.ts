// toolbox's real core, with toolsets that exist only in tests.
import { start } from "#faces/start.ts";

const all = async () => [
  (await import("./probe.ts")).probe,
  (await import("./conformance.ts")).conformance,
  (await import("./neural.ts")).neural,
];

await start({ all, one: async (name) => (await all()).find((toolset) => toolset.name === name)! });
