import type { AnyCommand } from "../command.ts";
import { permissions } from "./permissions.ts";
import { serve } from "./serve.ts";
import { tools } from "./tools.ts";

/** The commands that are not tools. */
export const commands: AnyCommand[] = [serve, tools, permissions];
