// The fakes of Flipt and Qdrant, and what toolbox asks of them, are checked against their makers' OpenAPI files.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../harness.ts";
import { startFlipt } from "../servers/flipt.ts";
import { needingOllama, startOllama } from "../servers/ollama.ts";
import { startQdrant } from "../servers/qdrant.ts";
import { notebook } from "../tools/recall/notebook.ts";
import { openApiChecker } from "./openapi.ts";

const FLIPT_FILES = { 1: ["flipt-v1.yaml"], 2: ["flipt-v2.yaml", "flipt-v2-environments.yaml"] };

/** `expected` matches requests that must be among the exchanges, so that an empty list cannot pass. */
function assertConforming(exchanges, check, expected: RegExp[]) {
  const routes = exchanges.map(({ request }) => `${request.method} ${request.path}`).join("\n");
  for (const route of expected) assert.match(routes, route);
  assert.deepEqual(exchanges.flatMap(({ request, reply }) => check(request, reply)), []);
}

/** The two kinds of payload do not exclude each other as they are written, and only they may have more keys. */
function loosenPayloads(schemas) {
  if (!schemas.ResourcePayload) return;
  schemas.ResourcePayload = { anyOf: schemas.ResourcePayload.oneOf };
  for (const name of ["Flag", "Segment", "AtType"]) schemas[name].additionalProperties = true;
}

for (const version of [1, 2] as const) {
  Deno.test(`the exchanges with Flipt v${version} follow its OpenAPI files`, async () => {
    const check = openApiChecker(FLIPT_FILES[version], loosenPayloads);
    await using flipt = startFlipt(version);
    await using machine = new Machine();
    const session = await machine.serve(["--toolsets", "flags", "--write", "flags"], flipt.env);
    await session.data("flag_list", { limit: 2 });
    for (const [key, enabled] of [["new-encoder", true], ["codec", false]]) {
      await session.data("flag_list", { key });
      await session.data("flag_evaluate", { key, entity: 42, context: { plan: "beta", seats: 3 } });
      await session.data("flag_set", { key, enabled });
      await session.data("flag_evaluate", { key, entity: "ann" });
    }
    assertConforming(flipt.state.exchanges, check, [/segment/i, /POST .*boolean/, /POST .*variant/, /PUT /]);
  });
}

Deno.test("the exchanges with Qdrant follow its OpenAPI file", needingOllama("minilm"), async () => {
  const check = openApiChecker(["qdrant.json"]);
  await using ollama = await startOllama();
  await ollama.create("small", "FROM minilm\nPARAMETER num_thread 1");
  await using qdrant = startQdrant();
  const notes = { "one.md": "A puppy.", "two.md": "A mortgage.", "work/three.md": "A kitten." };
  const config = `[embeddings]\nmodel = "small"\nqdrant = { url = "${qdrant.url}", token = "${qdrant.token}" }`;
  await using book = await notebook(notes, config, { OLLAMA_URL: ollama.url });
  await book.json(["recall-stats"]);
  await book.found("dog", { folder: "work" });
  rmSync(join(book.folder, "two.md"));
  await book.found("dog");
  await qdrant.drop();
  assertConforming(qdrant.exchanges, check, [/PUT .*points/, /scroll/, /query/, /points.delete/, /DELETE /]);
});
