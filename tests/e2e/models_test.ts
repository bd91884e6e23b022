// `toolbox models`, against a hub of the test's own on loopback.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { globSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { MODELS } from "#host/models/manifest.ts";
import { addModel } from "#host/models/store.ts";
import { freePort, Machine, until } from "../harness.ts";
import { needingOcrModel, OCR_MODEL } from "../models.ts";
import { probeMachine } from "../probe/build.ts";
import { bytesOf, partOf, startHub } from "../servers/hub.ts";

const [DETECTOR, RECOGNIZER] = MODELS.ocr.files;
const stored = (machine) => globSync(join(machine.home, ".local/share/toolbox/models/**/*.onnx")).sort();
const statusOf = async (machine) => (await machine.json(["models"])).models.find(({ name }) => name === "ocr").status;

Deno.test("a download that is killed resumes, and is used once it is whole", needingOcrModel(), async () => {
  await using machine = new Machine();
  const SENT = 3_000_000;
  using hub = startHub(
    bytesOf,
    ({ whole, send, count }) => count === 2 ? send(partOf(whole.subarray(0, SENT), { hangs: true })) : undefined,
  );
  const get = ["models", "get", "ocr", "--mirror", hub.url];
  const killed = machine.spawn(get);
  await until(() => statSync(stored(machine)[1]).size === SENT, "a part of the second file");
  killed.kill("SIGKILL");
  await killed.output();
  assert.equal(await statusOf(machine), "not installed");

  const results = await Promise.all([machine.json(get), machine.json(get)]);
  assert.deepEqual(results.map(({ added }) => added).sort(), [false, true]);
  const [first, second] = [DETECTOR, RECOGNIZER].map(({ url }) => new URL(url).pathname);
  assert.deepEqual(hub.requests, [[first, 0], [second, 0], [second, SENT]]);
  assert.deepEqual(stored(machine).map((path) => hash("sha256", readFileSync(path))), [
    DETECTOR.sha256,
    RECOGNIZER.sha256,
  ]);
  assert.equal(await statusOf(machine), "installed");

  assert.equal((await machine.json(["models", "remove", "ocr"])).removed, true);
  assert.deepEqual(stored(machine), []);
  assert.match((await machine.run(["models", "remove", "ocr"])).stdout, /not installed/);
});

Deno.test("--from finds files by their sums, and doctor and install name the command", needingOcrModel(), async () => {
  await using machine = await probeMachine();
  machine.config("neural = true");
  const mentions = async (...args) => (await machine.run(args)).stdout.match(/.*toolbox models get ocr.*/g) ?? [];
  assert.match((await mentions("doctor")).join("\n"), /^warning.*PP-OCRv6[^\n]*$/);
  assert.equal((await mentions("install", "cursor")).length, 1);

  machine.write(`usb/${DETECTOR.name}`, bytesOf(DETECTOR).subarray(1));
  machine.write("usb/a/b/renamed.bin", bytesOf(RECOGNIZER));
  symlinkSync(machine.path("usb"), machine.path("usb/loop"));
  const get = ["models", "get", "ocr", "--from", "usb"];
  const { code, stderr } = await machine.run(get);
  assert.deepEqual([code, globSync(join(machine.home, ".local/share/toolbox/models/*"))], [1, []]);
  assert.match(stderr, /SHA-256 sum of PP-OCRv6 small's PP-OCRv6_det_small.onnx\. Download/);

  symlinkSync(join(OCR_MODEL, DETECTOR.name), machine.path("usb/a/link"));
  assert.equal((await machine.json(get)).added, true);
  assert.deepEqual([await mentions("doctor"), await mentions("install", "cursor")], [[], []]);

  machine.write(stored(machine)[0], bytesOf(DETECTOR).reverse());
  assert.match((await mentions("doctor"))[0], /^FAILED.*damaged/);
  assert.equal((await machine.json(get)).added, true);
  assert.equal(await statusOf(machine), "installed");
});

Deno.test("a wrong call says what to type", async () => {
  await using machine = new Machine();
  for (
    const [args, message] of [
      [["get"], /needs a name\. Give ocr or embeddings/],
      [["get", "orc"], /ocr/],
      [["--from", "."], /go with "models get"/],
      [["get", "ocr", "--from", "nowhere"], /--from: .*nowhere/],
    ]
  ) {
    const { code, stderr } = await machine.run(["models", ...args]);
    assert.equal(code, 2, stderr);
    assert.match(stderr, message);
  }
});

Deno.test("a declared tool that is called models keeps its name", async () => {
  await using machine = new Machine();
  machine.config(`[tools.models]\ndescription = "Lists our models."\ncommand = ["/bin/echo", "ours"]`);
  assert.match((await machine.run(["models"])).stdout, /ours/);
});

Deno.test("faults of a hub", async (t) => {
  const content = crypto.getRandomValues(new Uint8Array(50_000));
  const file = { name: "m.onnx", url: "https://hub.invalid/m.onnx", bytes: 50_000, sha256: hash("sha256", content) };
  const attempt = async (fault, options = {}) => {
    await using machine = new Machine();
    using hub = startHub(() => content, fault);
    const source = { mirror: hub.url, ...options };
    const outcome = await addModel({ ...MODELS.ocr, files: [file] }, machine.path("m/v1"), source).catch(String);
    return {
      outcome,
      left: globSync("**/*", { cwd: machine.project }).sort(),
      starts: hub.requests.map(([, at]) => at),
    };
  };

  await t.step("a cut, longer or different file is refused and leaves nothing", async () => {
    for (
      const [fault, message] of [
        [() => new Response(content.subarray(0, 1_000)), /wrong size/],
        [
          ({ start }) => start ? new Response(null, { status: 416 }) : new Response(partOf(content.subarray(9))),
          /too short/,
        ],
        [() => new Response(partOf(content.subarray(9))), /too short/],
        [() => new Response(partOf(new Uint8Array(60_000), { hangs: true })), /too long/],
        [() => new Response(content.toReversed()), /pinned SHA-256/],
        [() => new Response("No such file", { status: 404 }), /answered 404/],
      ]
    ) {
      const { outcome, left } = await attempt(fault);
      assert.match(outcome, message);
      assert.deepEqual(left, []);
    }
  });

  await t.step("a reply that ends early or stalls is asked for its rest", async () => {
    for (const hangs of [false, true]) {
      const fault = ({ send, count }) => count === 1 ? send(partOf(content.subarray(0, 700), { hangs })) : undefined;
      const expected = { outcome: true, left: ["m", "m/v1", "m/v1/m.onnx"], starts: [0, 700] };
      assert.deepEqual(await attempt(fault, { stallMs: 3_000 }), expected);
    }
  });

  await t.step("a hub that knows no ranges starts again", async () => {
    const fault = ({ count }) => new Response(count === 1 ? partOf(content.subarray(0, 700)) : content);
    assert.equal((await attempt(fault)).outcome, true);
  });

  await t.step("a hub that is down is named, without the mirror's password", async () => {
    const { outcome, left } = await attempt(undefined, { mirror: `http://me:planted@127.0.0.1:${freePort()}` });
    assert.match(outcome, /cannot be downloaded from 127\.0\.0\.1.*--from FOLDER/);
    assert.doesNotMatch(outcome, /planted/);
    assert.deepEqual(left, []);
  });
});
