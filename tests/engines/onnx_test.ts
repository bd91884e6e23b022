import assert from "node:assert/strict";
import { addOcrModel, needingOcrModel } from "../models.ts";
import { probeMachine } from "../probe/build.ts";

for (const threads of [1, 2]) {
  Deno.test(`a running server finds a new model, and runs it on ${threads} thread(s)`, needingOcrModel(), async () => {
    await using machine = await probeMachine();
    machine.config("neural = true");
    const server = await machine.serve();
    assert.deepEqual(await server.data("detect_blank", { threads }), { found: false });
    addOcrModel(machine);
    assert.deepEqual(await server.data("detect_blank", { threads }), {
      found: true,
      shape: [1, 1, 64, 96],
      hasText: false,
      threads: Math.min(threads, navigator.hardwareConcurrency),
    });
    assert.doesNotMatch(server.log, /\[neural\]/);
  });
}
