import type { AnyToolset } from "#sdk";
import { code } from "./code/mod.ts";
import { context } from "./context/mod.ts";
import { custom } from "./custom/mod.ts";
import { docker } from "./docker/mod.ts";
import { documents } from "./documents/mod.ts";
import { env } from "./env/mod.ts";
import { flags } from "./flags/mod.ts";
import { grafana } from "./grafana/mod.ts";
import { pdf } from "./pdf/mod.ts";
import { postgres } from "./postgres/mod.ts";
import { prometheus } from "./prometheus/mod.ts";
import { queues } from "./queues/mod.ts";
import { recall } from "./recall/mod.ts";
import { s3 } from "./s3/mod.ts";
import { system } from "./system/mod.ts";
import { vision } from "./vision/mod.ts";

/** Every toolset, in the order in which they are listed. */
export const toolsets: AnyToolset[] = [
  system,
  documents,
  pdf,
  vision,
  recall,
  code,
  context,
  postgres,
  queues,
  s3,
  docker,
  prometheus,
  grafana,
  flags,
  env,
  custom,
];
