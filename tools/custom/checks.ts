import { plural } from "#base/format.ts";
import { type Check, checkThat, type Context } from "#sdk";
import { usableKind } from "./declared.ts";
import type { Settings } from "./mod.ts";
import { readResource } from "./resources.ts";

/** Whether each declared tool has what it needs, and each resource can be read. */
export function checkDeclared({ tools, resources }: Settings, context: Context): Promise<Check[]> {
  return Promise.all([
    ...tools.map((tool) => checkThat(`tools.${tool.name}`, () => usableKind(tool).check(tool.target, context))),
    ...resources.map(({ name, file }) =>
      checkThat(
        `resources.${name}`,
        async () => `${file}: ${plural((await readResource(file, context)).length, "character")}`,
      )
    ),
  ]);
}
