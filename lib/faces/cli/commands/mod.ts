import type { AnyCommand } from "../command.ts";
import { audit } from "./audit.ts";
import { completion } from "./completion.ts";
import { doctor } from "./doctor.ts";
import { init } from "./init.ts";
import { install } from "./install.ts";
import { models } from "./models.ts";
import { permissions } from "./permissions.ts";
import { serve } from "./serve.ts";
import { token } from "./token.ts";
import { tools } from "./tools.ts";

/** The commands that are not tools. */
export const commands: AnyCommand[] = [
  serve,
  init,
  install,
  doctor,
  models,
  tools,
  permissions,
  audit,
  token,
  completion,
];
