import { Machine } from "../../harness.ts";
import { writeAndKill } from "../../tools/context/crashes.ts";
import { longHandbook } from "../../tools/context/handbook.ts";
import { type Bench, medianMs, peakMegabytes } from "../bench.ts";

export default async function (bench: Bench) {
  for (const records of [10_000, 100_000]) await warmCalls(bench, records);
  await workflowList(bench);
  await killedWriters(bench);
}

/** Sentences whose words are as unevenly common as those of real text. */
function sentences() {
  let seed = 1;
  const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
  return (words: number) =>
    Array.from({ length: words }, () => `w${Math.floor(20_000 ** random()).toString(36)}x`).join(" ");
}

async function warmCalls(bench: Bench, records: number) {
  await using machine = new Machine();
  const sentence = sentences();
  const date = "2025-03-14T09:30:00Z";
  const levels = ["low", "medium", "high", "critical"];
  const tasks = Array.from({ length: records }, (_, index) => ({
    id: index + 1,
    title: sentence(7),
    status: ["todo", "todo", "done", "todo", "doing", "done", "blocked"][index % 7],
    priority: levels[index % 4],
    package: `package${index % 20}`,
    depends_on: index % 3 === 1 ? [index] : [],
    notes: [{ date, text: sentence(20) }],
  }));
  const patterns = tasks.map((_, index) => ({
    mistake: sentence(14),
    correction: sentence(14),
    severity: levels[index % 4],
  }));
  await machine.json(["context", "import", machine.write("memory.json", JSON.stringify({ tasks, patterns }))]);

  const session = await machine.serve();
  const trace = (run) =>
    `Error: ${patterns[run * 97].mistake}${"\n    at handle (/srv/app/router.js:95:5)".repeat(10)}`;
  const calls = {
    "task_list": () => ["task_list", {}],
    "task_list with a query": (run) => ["task_list", { query: tasks[run * 97].title.split(" ", 2).join(" ") }],
    "find_patterns": () => ["find_patterns", {}],
    "find_patterns with a stack trace": (run) => ["find_patterns", { query: trace(run) }],
    "find_patterns with only the commonest words": () => ["find_patterns", { query: "w1x w2x w3x" }],
  };
  const atMost = records === 10_000 ? 20 : undefined;
  for (const [name, callFor] of Object.entries(calls)) {
    await session.data(...callFor(0));
    const value = await medianMs(41, (run) => session.data(...callFor(run)));
    bench.report(`Warm ${name}, ${records} records`, { value, unit: "ms", atMost });
  }
  bench.report(`Peak memory, ${records} records`, { value: peakMegabytes(session.transport.pid), unit: "MB" });
}

async function workflowList(bench: Bench) {
  await using machine = new Machine();
  const handbook = longHandbook(30);
  const session = await machine.serve(["--workflows", machine.write("CLAUDE.md", handbook)]);
  const { text } = await session.call("workflow_get");
  bench.report(`The list of 30 workflows in ${handbook.length} characters`, {
    value: text.length,
    unit: "characters",
    atMost: 3_000,
  });
}

async function killedWriters(bench: Bench) {
  await using machine = new Machine();
  const { acknowledged, lost, errors, integrity } = await writeAndKill(machine, { servers: 8, tasks: 500, kills: 3 });
  bench.report(`Writes lost, of ${acknowledged} that 8 servers acknowledged between 24 kills`, {
    value: lost,
    atMost: 0,
  });
  bench.report("Writes that failed with no kill", { value: errors.length, atMost: 0 });
  bench.report("Faults that integrity_check found", { value: Number(integrity !== "ok"), atMost: 0 });
}
