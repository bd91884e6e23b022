import assert from "node:assert/strict";
import { Machine } from "../harness.ts";
import { liveServer } from "./server.ts";

Deno.test("on a live Flipt, the first flag is evaluated, and toggled there and back", async () => {
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "flags", "--write", "flags"], liveServer("FLIPT"));
  const first = async () => (await session.data("flag_list", { limit: 1 })).flags[0];
  const flag = await first();
  assert.ok((await session.data("flag_evaluate", { key: flag.key, entity: "1" })).reason);
  for (const enabled of [!flag.enabled, flag.enabled]) {
    await session.data("flag_set", { key: flag.key, enabled });
    assert.deepEqual(await first(), { ...flag, enabled });
  }
});
