import { messageOf } from "#base/errors.ts";
import { formatBytes, plural } from "#base/format.ts";
import { type Check, checkThat, type Context } from "#sdk";
import { splitAtWildcard } from "./backup_folder.ts";
import type { Settings } from "./settings.ts";
import { failedUnits } from "./systemd.ts";
import { visit } from "./visit.ts";

/** Whether systemd answers, and each configured log, backup folder and site can be reached. */
export function checkSystem(context: Context<Settings>): Promise<Check[]> {
  const { logs, backups, sites } = context.settings;
  const systemd = failedUnits(context).then(
    (failed): Check => ({
      name: "systemd",
      status: "ok",
      detail: `It answers; ${plural(failed.length, "unit")} failed`,
    }),
    (error): Check => ({ name: "systemd", status: "warning", detail: messageOf(error) }),
  );
  return Promise.all([
    systemd,
    ...Object.entries(logs).map(([name, path]) =>
      checkThat(`logs.${name}`, async () => {
        await context.read(path, { length: 1 });
        return `${path}, ${formatBytes((await context.stat(path)).bytes)}`;
      })
    ),
    ...Object.entries(backups).map(([name, { path }]) =>
      checkThat(`backups.${name}`, () => context.stat(splitAtWildcard(path).base).then(() => path))
    ),
    ...Object.entries(sites).map(async ([name, site]): Promise<Check> => {
      const { status, reason = "" } = await visit(name, site, context);
      return {
        name: `sites.${name}`,
        status: status ? "ok" : "failed",
        detail: status ? `It answers ${status}` : reason,
      };
    }),
  ]);
}
