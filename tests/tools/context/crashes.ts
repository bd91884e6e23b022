import { globSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { processTree } from "../../bench/bench.ts";
import type { Machine } from "../../harness.ts";

/** The databases that a machine holds. */
export function databasesOf(machine: Machine) {
  return globSync(join(machine.home, ".local/share/toolbox/context/*/memory.db"));
}

/** Has several servers add tasks at once, kills each some times with its sandbox in mid-call, and counts the harm. */
export async function writeAndKill(machine: Machine, { servers, tasks, kills }: Record<string, number>) {
  const acknowledged = new Map<string, number>();
  const errors: string[] = [];
  let seed = 1;
  const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;

  await Promise.all(Array.from({ length: servers }, async (_, server) => {
    const fatal = new Set(Array.from({ length: kills }, (_, kill) => Math.floor((kill + random()) * tasks / kills)));
    let session = await machine.serve();
    for (let task = 0; task < tasks; task++) {
      const title = `Task ${task} of server ${server}`;
      const call = session.call("task_add", { title, note: title }).catch(() => undefined);
      if (fatal.has(task)) {
        await new Promise((wake) => setTimeout(wake, random() * 8));
        for (const pid of processTree(session.transport.pid)) Deno.kill(pid, "SIGKILL");
      }
      const result = await call;
      if (result?.isError === false) acknowledged.set(title, result.data.id);
      else if (!fatal.has(task)) errors.push(result?.text ?? "no answer");
      if (fatal.has(task)) session = await machine.serve();
    }
  }));

  const database = new DatabaseSync(databasesOf(machine)[0]);
  const stored = new Map(
    database.prepare("SELECT title, tasks.id FROM tasks JOIN notes ON task = tasks.id").all().map(Object.values),
  );
  const { integrity_check: integrity } = database.prepare("PRAGMA integrity_check").get()!;
  database.close();
  const lost = [...acknowledged].filter(([title, id]) => stored.get(title) !== id).length;
  return { acknowledged: acknowledged.size, lost, errors, integrity };
}
