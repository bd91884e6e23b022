import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Background } from "#host/sandbox/background.ts";
import { isDischarging } from "#host/sandbox/power.ts";
import { isRunning, Machine, until } from "../harness.ts";
import { probeMachine } from "../probe/build.ts";

Deno.test("a task has one worker, at low priority, and another server takes over from a killed one", async () => {
  await using machine = await probeMachine();
  const cache = join(machine.home, ".cache/toolbox/toolsets/probe");
  const steps = () => readFileSync(join(cache, "work"), "utf8").trim().split("\n").map(Number);
  const [first, second] = [await machine.serve(), await machine.serve()];
  const { text: state } = await first.call("leave_work", { target: "work" });
  // On a laptop that is unplugged, there is nothing more to see.
  if (state === "paused") return;
  assert.equal(state, "running");
  const worker = await until(() => steps()[0], "the first step");
  await second.call("leave_work", { target: "work" });
  const before = steps().length;
  await until(() => steps().length > before + 10, "more steps");
  assert.deepEqual([...new Set(steps())], [worker]);
  assert.equal(getPriority(worker), 10);
  assert.equal(getPriority(Number((await first.call("pid")).text)), getPriority());

  Deno.kill(first.transport.pid, "SIGKILL");
  await until(async () => !await isRunning(worker), "the worker to end with its server");
  await until(() => steps().at(-1) !== worker, "the second server to take over");
});

Deno.test("a command leaves no work behind", async () => {
  await using machine = await probeMachine();
  assert.equal((await machine.json(["leave_work", "--target", "work"])).text, "unavailable");
});

Deno.test("work waits for mains power, tasks take turns, and a request during the last step is not lost", async () => {
  await using machine = new Machine();
  let [onBattery, atOnce, mostAtOnce] = [true, 0, 0];
  const background = new Background({ isOnBattery: () => Promise.resolve(onBattery), pauseMs: 5 });
  const done = [];
  const task = (name, outcomes) => ({
    lockFile: machine.path(name),
    onFailure: (error) => done.push(error.message),
    async step() {
      mostAtOnce = Math.max(mostAtOnce, ++atOnce);
      if (name === "again" && !done.includes(name)) await background.add(this);
      await sleep(5);
      atOnce--;
      done.push(name);
      return outcomes.shift() ?? Promise.reject(new Error("failed"));
    },
  });
  const tasks = [task("long", ["more", "blocked", "done"]), task("again", ["done", "done"]), task("broken", [])];
  for (const one of tasks) assert.equal(await background.add(one), "paused");
  await sleep(50);
  assert.deepEqual(done, []);
  onBattery = false;
  await until(() => done.length >= 7, "every step");
  await sleep(50);
  background.close();
  assert.deepEqual(done.sort(), ["again", "again", "broken", "failed", "long", "long", "long"]);
  assert.equal(mostAtOnce, 1);
});

Deno.test("only the machine's own battery, with no charger, counts as being on battery", async () => {
  await using machine = new Machine();
  const supply = (name, attributes) => {
    for (const [attribute, value] of Object.entries(attributes)) machine.write(`${name}/${attribute}`, `${value}\n`);
    return isDischarging(machine.project);
  };
  assert.equal(isDischarging(machine.project), false);
  assert.equal(supply("hidpp_battery_0", { type: "Battery", scope: "Device", status: "Discharging" }), false);
  assert.equal(supply("BAT0", { type: "Battery", status: "Not charging" }), false);
  assert.equal(supply("BAT0", { status: "Discharging" }), true);
  assert.equal(supply("AC", { type: "Mains", online: 0 }), true);
  assert.equal(supply("AC", { online: 1 }), false);
});
