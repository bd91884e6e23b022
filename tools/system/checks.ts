import { messageOf } from "#base/errors.ts";
import { formatBytes, plural } from "#base/format.ts";
import { type Check, checkThat, type Context } from "#sdk";
import { listCopies } from "./backups/copies.ts";
import { diskAt } from "./disks/space.ts";
import { findLogFiles, logBackwards } from "./logs/file.ts";
import { Machine } from "./machine/machine.ts";
import type { Settings } from "./settings.ts";
import { troubledUnits } from "./units/troubled.ts";
import { visit } from "./visit.ts";

/** Whether systemd answers, and each configured host, log, backup folder and site can be reached. */
export async function checkSystem(context: Context<Settings>): Promise<Check[]> {
  const { local, hosts, sites } = context.settings;
  const here = new Machine(local, context);
  const systemd = troubledUnits(false, here).then(
    (failed): Check => ({
      name: "systemd",
      status: "ok",
      detail: `It answers; ${plural(failed.length, "unit")} failed`,
    }),
    (error): Check => ({ name: "systemd", status: "warning", detail: messageOf(error) }),
  );
  const checks = await Promise.all([
    systemd,
    checkFiles(here, ""),
    ...hosts.map((host) => checkHost(new Machine(host, context))),
    ...Object.entries(sites).map(async ([name, site]): Promise<Check> => {
      const { status, reason = "" } = await visit(name, site, context);
      return {
        name: `sites.${name}`,
        status: status ? "ok" : "failed",
        detail: status ? `It answers ${status}` : reason,
      };
    }),
  ]);
  return checks.flat();
}

async function checkHost(machine: Machine): Promise<Check[]> {
  const name = `hosts.${machine.settings.name}`;
  const login = await checkThat(name, () => diskAt("/", machine).then(() => "It answers over ssh"));
  return [login, ...login.status === "ok" ? await checkFiles(machine, `${name}.`) : []];
}

function checkFiles(machine: Machine, prefix: string): Promise<Check[]> {
  const { logs, backups } = machine.settings;
  return Promise.all([
    ...Object.entries(logs).map(([name, path]) =>
      checkThat(`${prefix}logs.${name}`, async () => {
        const log = await findLogFiles(path, machine);
        await logBackwards(log, machine).next();
        return `${path}, ${formatBytes(log.files[0].bytes)}`;
      })
    ),
    ...Object.entries(backups).map(([name, { path }]) =>
      checkThat(`${prefix}backups.${name}`, () => listCopies(path, machine).then(() => path))
    ),
  ]);
}
