import * as z from "zod";
import { type AnyTool, defineTool, defineToolset, type Prompt, type Resource } from "#sdk";
import { hostAndPort } from "#clients/http/mod.ts";
import { splitAtWildcard } from "./backup_folder.ts";
import { backupStatus } from "./backup_status.ts";
import { diskFree } from "./disk_free.ts";
import { diskService } from "./disks.ts";
import { httpCheck } from "./http_check.ts";
import { logTail } from "./log_tail.ts";
import { serviceStatus } from "./service_status.ts";
import { type Settings, settingsFrom, systemSection } from "./settings.ts";
import { wordCount } from "./word_count.ts";

const tools: AnyTool<Settings>[] = [wordCount, diskFree, serviceStatus, logTail, backupStatus, httpCheck];

const logResource: Resource<Settings> = {
  uri: "log://{name}",
  name: "log",
  description: "The last 200 lines of a configured log or a systemd unit",
  mimeType: "text/plain",
  tool: defineTool({ ...logTail, input: { ...logTail.input, lines: z.int().default(200) } }),
  names: (typed, { settings }) =>
    Object.keys(settings.logs).filter((name) => name.includes(typed)).map((name) => ({ name })),
};

function backupPrompt(names: string[]): Prompt {
  return {
    name: "check_backups",
    description: "Find out whether the backups ran, and whether the next ones will fit",
    arguments: [{ name: "name", description: "One backup; all of them by default", choices: names }],
    text: ({ name }) =>
      `Call backup_status${name ? ` with the name ${JSON.stringify(name)}` : ""}. For a backup that is not OK, find ` +
      "the cause with service_status and log_tail on its unit. Then tell me, in a line for each: whether it ran, how " +
      "old and how large it is, whether the next one will fit, and what I should do.",
  };
}

export const system = defineToolset({
  name: "system",
  summary: "This host's disks, services, logs, backups and sites.",
  on: "default",
  sections: { system: systemSection },
  configure: (config, host): Settings => settingsFrom(config.system, host),
  grant: ({ sites, systemctl, journalctl }) => ({
    net: Object.values(sites).flatMap((site) => "endpoint" in site ? hostAndPort(site.endpoint.url) : []),
    run: [systemctl, journalctl].flatMap((program) => program?.path ?? []),
  }),
  tools,
  offer: ({ logs }) => {
    const names = Object.keys(logs).join(", ");
    return tools.map((tool) =>
      tool === logTail && names ? { ...tool, description: `${tool.description} Logs: ${names}.` } : tool
    );
  },
  serves: (
    { logs, backups },
  ) => [...Object.values(logs), ...Object.values(backups).map(({ path }) => splitAtWildcard(path).base)],
  hostService: () => diskService,
  check: async (context) => (await import("./checks.ts")).checkSystem(context),
  resources: ({ logs }) => [{ ...logResource, ...Object.keys(logs).length > 0 && { listed: "resources" } }],
  prompts: ({ backups }) => Object.keys(backups).length ? [backupPrompt(Object.keys(backups))] : [],
});
