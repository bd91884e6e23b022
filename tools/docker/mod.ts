import { defineService } from "#sdk";
import { hostAndPort } from "#clients/http/mod.ts";
import { dockerControl } from "./docker_control.ts";
import { dockerInspect } from "./docker_inspect.ts";
import { dockerLogs } from "./docker_logs.ts";
import { dockerPs } from "./docker_ps.ts";
import { dockerKeys, resolveEngine } from "./source.ts";
import { SshBridges } from "./ssh_bridge.ts";

export const docker = defineService({
  name: "docker",
  summary: "Docker's containers and their logs, here or on another host.",
  keys: dockerKeys,
  resolve: resolveEngine,
  grant: ({ socket, url }) =>
    socket ? { read: [socket], write: [socket], net: [`unix:${socket}`] } : { net: [hostAndPort(url)] },
  tools: [dockerPs, dockerInspect, dockerLogs, dockerControl],
  hostService: (engines) => new SshBridges(Object.values(engines)),
  check: async (context) => (await import("./api.ts")).checkDocker(context),
});
