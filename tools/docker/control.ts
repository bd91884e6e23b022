import { ToolError } from "#base/errors.ts";
import { refusalIn } from "#clients/http/mod.ts";
import { type Docker, open } from "./api.ts";
import { findContainer, inspectContainer } from "./containers.ts";
import { reasonFor } from "./reason.ts";
import { maskerFor } from "./secrets.ts";

/** What `docker_control` returns. */
export interface Controlled {
  name: string;
  changed: boolean;
  state: string;
  reason?: string;
}

const USUAL_STOP_SECONDS = 10;
const SPARE_SECONDS = 30;

/** Starts, stops or restarts a container, and says what state that left it in. */
export async function control({ name, action }: { name: string; action: string }, docker: Docker): Promise<Controlled> {
  const container = await findContainer(docker, name, { exact: true });
  const masker = maskerFor(container);
  // The daemon answers only when the container has ended, which it may wait a long time for.
  const idleTimeoutMs = (Math.max(container.Config.StopTimeout ?? 0, USUAL_STOP_SECONDS) + SPARE_SECONDS) * 1000;
  const request = { method: "POST", path: `/containers/${container.Id}/${action}`, idleTimeoutMs };
  const { status } = await open(docker, request).catch((error) => {
    const { status, words = "" } = refusalIn(error);
    if (status !== 400 && status !== 409 && status !== 500) throw error;
    throw new ToolError(
      "unavailable",
      `Docker could not ${action} ${name}: ${masker.mark(words, "records")}`,
      "See docker_inspect",
    );
  });
  // The change has been made, so a failure to inspect the container must not be reported as a failed change.
  const after = await inspectContainer(docker, container.Id).catch(() => null);
  return {
    name: container.Name.slice(1),
    changed: status !== 304,
    state: after?.State.Status ?? (after === null ? "unknown" : "removed"),
    reason: after && action !== "stop" ? reasonFor(after, (text) => masker.mark(text, "records")) : undefined,
  };
}
