// A toolset that misbehaves on request, on the files and ports that a test names.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { inputFile, offset, requiredOutput } from "#sdk/parameters.ts";
import { runProgram } from "#sdk/programs.ts";
import { defineToolset } from "#sdk/toolset.ts";

const target = { target: z.string() };

function tool(name, input, run, more = {}) {
  const render = ({ text }) => String(text);
  const running = async (given, context) => ({ text: await run(given, context) ?? "" });
  return { name, description: name, effect: "reads" as const, input, run: running, render, ...more };
}

export const probe = defineToolset({
  name: "probe",
  summary: "Misbehaves on request.",
  on: "default",
  sections: {
    probe: z.strictObject({ port: z.int().optional(), secret: z.string().optional(), program: z.string().optional() })
      .default({}),
  },
  configure: ({ probe }) => probe,
  grant: ({ port, program }) => ({ net: port ? [`127.0.0.1:${port}`] : [], run: program ? [program] : [] }),
  // Each step adds its process id to a file, until a file named "stop" is beside it.
  async backgroundStep({ name }, { cache }) {
    await Deno.writeTextFile(`${cache}/${name}`, `${Deno.pid}\n`, { append: true });
    await sleep(50);
    return await Deno.stat(`${cache}/stop`).then(() => "done", () => "more");
  },
  tools: [
    tool("leave_work", target, ({ target }, { inBackground }) => inBackground({ name: target })),
    tool("pid", {}, () => Deno.pid),
    tool("open_file", target, ({ target }) => Deno.readTextFile(target)),
    tool("write_file", target, ({ target }) => Deno.writeTextFile(target, "written")),
    tool("ask_host_for", target, async ({ target }, { read }) => new TextDecoder().decode(await read(target))),
    tool("fetch_url", target, async ({ target }) => (await fetch(target)).text()),
    tool("start_program", target, ({ target }) => new Deno.Command(target).outputSync().code),
    tool("start_granted", {}, async (_, { settings, signal }) => {
      await runProgram({ path: settings.program, env: {} }, ["600"], { signal });
    }),
    tool("read_variable", target, ({ target }) => Deno.env.get(target)),
    tool("print", {}, () => {
      console.log("noise from a library");
      Deno.stdout.writeSync(new TextEncoder().encode("more noise\n"));
    }),
    tool("spin", {}, (_, { progress }) => {
      progress(1, 2, String(Deno.pid));
      while (true);
    }),
    tool("allocate", {}, () => {
      for (const kept = [];;) kept.push(new Uint8Array(8 << 20).fill(1));
    }),
    tool("exit", {}, () => Deno.exit(7)),
    tool("tell_secret", { fail: z.boolean().optional() }, ({ fail }, { settings }) => {
      if (fail) throw new Error(`It was ${settings.secret}`);
      return `${settings.secret} ${btoa(`user:${settings.secret}`)}`;
    }),
    tool("show", { path: inputFile(), offset }, async ({ path }, { read }) => {
      return new TextDecoder().decode(await read(path));
    }, { paged: "text", positional: ["path"] }),
    tool("make", { ...requiredOutput(), stall: z.boolean().optional() }, async ({ stall }, { publish, progress }) => {
      const { output } = await publish("made");
      progress(1, 1);
      if (stall) await sleep(600_000);
      return output;
    }, { effect: "makes_file" }),
    tool("publish_file", { ...target, ...requiredOutput() }, ({ target }, { publish }) => publish({ file: target }), {
      effect: "makes_file",
    }),
    tool("publish_unasked", {}, (_, { publish }) => publish("made")),
    // Reports progress, and then waits for the granted server's answer, which the test holds back.
    tool("wait", {}, async (_, { settings, progress, signal }) => {
      progress(1, 2, "waiting");
      return (await fetch(`http://127.0.0.1:${settings.port}`, { signal })).text();
    }, { effect: "stores" }),
  ],
});
