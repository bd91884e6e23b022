import assert from "node:assert/strict";
import { addOcrModel, needingOcrModel } from "../models.ts";
import { probeMachine } from "../probe/build.ts";

Deno.test("a running server finds a new model, and runs it in a sandbox", needingOcrModel(), async () => {
  await using machine = await probeMachine();
  machine.config("neural = true");
  const server = await machine.serve();
  assert.deepEqual(await server.data("detect_blank", {}), { found: false });
  addOcrModel(machine);
  assert.deepEqual(await server.data("detect_blank", {}), { found: true, shape: [1, 1, 64, 96], hasText: false });
  assert.doesNotMatch(server.log, /\[neural\]/);
});
