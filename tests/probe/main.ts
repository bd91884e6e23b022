// toolbox's real core, with toolsets that exist only in tests.
import { start } from "../../lib/start.ts";

await start(async () => [(await import("./probe.ts")).probe, (await import("./conformance.ts")).conformance]);
