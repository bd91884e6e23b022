import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, paging } from "#sdk";
import type { Docker } from "./api.ts";
import type { Row } from "./list.ts";

export const dockerPs = defineTool({
  name: "docker_ps",
  description: "List Docker containers with their status, health, restarts and Compose project.",
  effect: "reads",
  input: {
    filter: z.string().max(1_000).optional().describe("Part of a name, image or project; or like health=unhealthy"),
    all: z.boolean().optional().describe("Stopped ones too"),
    ...paging(50),
  },
  positional: ["filter"],
  paged: "containers",
  run: async (input, context: Docker) => (await import("./list.ts")).list(input, context),
  render({ containers, total, counts, hidden, hidden_failed }) {
    const states = Object.entries(counts).map(([state, count]) => `${count} ${state}`).join(", ");
    const failed = hidden_failed ? `, of which ${hidden_failed} failed` : "";
    const rest = hidden ? ` Not shown without "all": ${hidden} stopped${failed}.` : "";
    return [`${plural(total, "container")}${states && `: ${states}`}.${rest}`, ...containers.map(lineOf)].join("\n");
  },
  healthy: ({ ok }) => ok,
});

function lineOf({ name, status, restarts, image, project, service, ports }: Row): string {
  const compose = project ? [`compose ${project}/${service}`] : [];
  const facts = [status, ...restarts ? [plural(restarts, "restart")] : [], image, ...compose, ...ports];
  return `${name}: ${facts.join(", ")}`;
}
