import { relative } from "node:path";
import { Machine } from "../../harness.ts";

/** A machine with these notes in its folder `notes`, and a server on them. Use `await using`. */
export async function notebook(files: Record<string, string | Uint8Array>, config = "", env = {}) {
  const machine = new Machine();
  const folder = machine.path("notes");
  Deno.mkdirSync(folder);
  const put = (name, content) => machine.write(`notes/${name}`, content);
  for (const [name, content] of Object.entries(files)) put(name, content);
  machine.config(`[recall]\nnotes = ["${folder}"]\n${config}`);
  Object.assign(machine.env, env);
  const session = await machine.serve();
  const short = (path) => path && relative(folder, path);
  const names = (items) => items.map(({ path }) => short(path));
  const found = async (query, more = {}) => names((await session.data("recall", { query, ...more })).results);
  return Object.assign(machine, { folder, session, put, short, names, found });
}
