import * as z from "zod";
import { defineTool } from "#sdk";
import type { Docker } from "./api.ts";
import { name } from "./docker_inspect.ts";

export const dockerControl = defineTool({
  name: "docker_control",
  description: "Start, stop or restart a container.",
  effect: "changes",
  input: { name, action: z.enum(["start", "stop", "restart"]) },
  positional: ["name", "action"],
  run: async (input, context: Docker) => (await import("./control.ts")).control(input, context),
  render({ name, changed, state, reason }, { action }) {
    const done = { start: "Started", stop: "Stopped", restart: "Restarted" }[action];
    const outcome = changed ? `${done} ${name}` : `Nothing to do for ${name}`;
    return `${outcome}. Its state is ${state}.${reason ? ` ${reason}` : ""}`;
  },
});
