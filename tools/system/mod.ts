import * as z from "zod";
import { type AnyTool, defineToolset, type HostService, inputPath, type Prompt, type Resource } from "#sdk";
import { hostAndPort } from "#clients/http/mod.ts";
import { backupStatus } from "./backup_status.ts";
import { diskFree } from "./disk_free.ts";
import { diskUsage } from "./disk_usage.ts";
import { hostStatus } from "./host_status.ts";
import { httpCheck } from "./http_check.ts";
import { logTail } from "./log_tail.ts";
import { withHostChoices } from "./machine/hosts.ts";
import { serviceStatus } from "./service_status.ts";
import { type Settings, settingsFrom, systemSection } from "./settings.ts";
import { wordCount } from "./word_count.ts";

const tools: AnyTool<Settings>[] = [
  wordCount,
  diskFree,
  diskUsage,
  hostStatus,
  serviceStatus,
  logTail,
  backupStatus,
  httpCheck,
];

const logResource: Resource<Settings> = {
  uri: "log://{name}",
  name: "log",
  description: "The last 200 lines of a configured log or a systemd unit",
  mimeType: "text/plain",
  tool: { ...logTail, input: { ...logTail.input, lines: z.int().default(200) } },
  names: (typed, { settings }) =>
    Object.keys(settings.local.logs).filter((name) => name.includes(typed)).map((name) => ({ name })),
};

function backupPrompts({ local, hosts }: Settings): Prompt[] {
  const names = [...new Set([local, ...hosts].flatMap(({ backups }) => Object.keys(backups)))];
  return names.length > 0 ? [backupPrompt(names, hosts.length > 0 ? ` on the host "all"` : "")] : [];
}

function backupPrompt(names: string[], where: string): Prompt {
  return {
    name: "check_backups",
    description: "Find out whether the backups ran, and whether the next ones will fit",
    arguments: [{ name: "name", description: "One backup; all of them by default", choices: names }],
    text: ({ name }) =>
      `Call backup_status${
        name ? ` with the name ${JSON.stringify(name)}` : ""
      }${where}. For a backup that is not OK, find ` +
      "the cause with service_status and log_tail on its unit. Then tell me, in a line for each: whether it ran, how " +
      "old and how large it is, whether the next one will fit, and what I should do.",
  };
}

/** A tool as these settings shape it. */
function offered(tool: AnyTool<Settings>, settings: Settings): AnyTool<Settings> {
  const shaped = withHostChoices(tool, settings);
  const logs = Object.keys(settings.local.logs).join(", ");
  if (tool === logTail && logs) return { ...shaped, description: `${tool.description} Logs: ${logs}.` };
  if (tool === diskFree && settings.isConfined) {
    return { ...shaped, input: { ...shaped.input, path: inputPath().optional() } };
  }
  return shaped;
}

/** The service is loaded on first use, since nothing of it is needed to list the tools. */
function machineService(settings: Settings): HostService {
  const service = import("./machine/service.ts").then(({ MachineService }) => new MachineService(settings));
  return {
    answer: async (request, pathOf) => (await service).answer(request, pathOf),
    close: async () => (await service).close(),
  };
}

export const system = defineToolset({
  name: "system",
  summary: "Disks, load, services, logs and backups, here and on other hosts, and sites.",
  on: "default",
  sections: { system: systemSection },
  configure: (config, host): Settings => settingsFrom(config.system, host),
  grant: ({ sites }) => ({
    net: Object.values(sites).flatMap((site) => "endpoint" in site ? hostAndPort(site.endpoint.url) : []),
  }),
  tools,
  offer: (settings) => tools.map((tool) => offered(tool, settings)),
  serves: ({ local }) => Object.values(local.logs),
  hostService: machineService,
  check: async (context) => (await import("./checks.ts")).checkSystem(context),
  resources: ({ local }) => [{ ...logResource, ...Object.keys(local.logs).length > 0 && { listed: "resources" } }],
  prompts: backupPrompts,
});
