import { start } from "./lib/start.ts";

await start(async () => (await import("./tools/mod.ts")).toolsets);
