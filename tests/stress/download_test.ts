import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { hash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MODELS } from "#host/models/manifest.ts";
import { Machine } from "../harness.ts";
import { needingOcrModel } from "../models.ts";
import { bytesOf, partOf, startHub } from "../servers/hub.ts";
import { IS_FULL, seededRandom } from "./run.ts";

const ROUNDS = IS_FULL ? 40 : 3;

Deno.test("downloads that are cut, corrupted or killed never leave a wrong model", needingOcrModel(), async () => {
  await using machine = new Machine();
  const random = seededRandom();
  const stored = () => globSync(join(machine.home, ".local/share/toolbox/models/**/*.onnx")).sort();
  const sums = () => stored().map((path) => hash("sha256", readFileSync(path)));
  const downloads = [];
  const faults = [
    (rest, send) => send(partOf(rest.subarray(0, random(rest.length)))),
    (rest, send) => send(Buffer.concat([rest.subarray(0, -1), Buffer.of(~rest.at(-1))])),
    (rest, send) => {
      const running = [...downloads];
      setTimeout(() => running.map((child) => Promise.try(() => child.kill("SIGKILL")).catch(() => {})), random(200));
      return send(partOf(rest.subarray(0, random(rest.length)), { hangs: true }));
    },
    () => new Response("Busy", { status: 503 }),
  ];
  let [fault, faultAt] = [undefined, 0];
  using hub = startHub(
    bytesOf,
    ({ whole, start, send, count }) => count >= faultAt ? fault?.(whole.subarray(start), send) : undefined,
  );
  const get = ["models", "get", "ocr", "--mirror", hub.url];

  for (let round = 0; round < ROUNDS; round++) {
    // The model has two files, and either may be the one that fails.
    [fault, faultAt] = [faults[round % faults.length], hub.requests.length + 1 + random(2)];
    downloads.splice(0, Infinity, machine.spawn(get), machine.spawn(get));
    for (const { code, signal, stderr } of await Promise.all(downloads.map((child) => child.output()))) {
      if (code !== 0 && !signal) assert.match(new TextDecoder().decode(stderr), /^ERROR: (?!Unexpected)/m);
    }
    const { status } = (await machine.json(["models"])).models.find(({ name }) => name === "ocr");
    if (status !== "not installed") assert.deepEqual(sums(), MODELS.ocr.files.map(({ sha256 }) => sha256));
    if (status === "installed") await machine.json(["models", "remove", "ocr"]);
  }

  fault = undefined;
  assert.equal((await machine.json(get)).added, true);
  assert.deepEqual(sums(), MODELS.ocr.files.map(({ sha256 }) => sha256));
});
