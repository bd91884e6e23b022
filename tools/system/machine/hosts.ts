// Gives a tool its `host` argument: this machine, one other host, or all of them side by side.
import * as z from "zod";
import { type Failure, toFailure, ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { type AnyTool, type Context, type InputOf, type Tool } from "#sdk";
import { ALL, LOCAL, type MachineSettings, type Settings } from "../settings.ts";
import { Machine } from "./machine.ts";

/** A tool that is written for one machine. */
interface MachineTool<Shape extends z.ZodRawShape, Data extends object>
  extends Omit<Tool<Settings, Shape, Data>, "run" | "effect"> {
  run(input: InputOf<Shape>, machine: Machine): Promise<Data>;
  /**
   * Whether `all` includes this machine. If it would include none, all are asked, so that they report what is missing.
   */
  concerns?(machine: MachineSettings, input: InputOf<Shape>): boolean;
  /** The host of a call that names none, if that is not this machine. */
  usualHost?(settings: Settings, input: InputOf<Shape>): string | undefined;
}

type FromHost<Data> = { host: string } & (Data | { error: Failure });
type FromAll<Data> = { hosts: FromHost<Data>[] };

/** The advice for a token that tries to reach another host, or a path outside its roots. */
export const NEEDS_FLAG = "Use a token that was made with --system-wide";

/** Declares a tool that reads from a machine, which its caller chooses with `host`. */
export function defineMachineTool<Shape extends z.ZodRawShape, Data extends object>(
  { concerns, usualHost, ...tool }: MachineTool<Shape, Data>,
): AnyTool<Settings> {
  const { run, render, healthy } = tool;
  return {
    ...tool,
    effect: "reads",
    input: { ...tool.input, host: z.string().describe(`A configured host, or "${ALL}"`).optional() },
    async run(given, context: Context<Settings>): Promise<Data | FromAll<Data>> {
      const input = given as InputOf<Shape> & { host?: string };
      const { settings } = context;
      const host = input.host ?? usualHost?.(settings, input) ?? LOCAL;
      if (settings.isConfined && host !== LOCAL) {
        throw new ToolError("denied", "This token may not reach other hosts", NEEDS_FLAG);
      }
      if (host !== ALL) return run(input, new Machine(machineNamed(host, settings), context));
      const all = [settings.local, ...settings.hosts];
      const concerned = all.filter((machine) => concerns?.(machine, input) ?? true);
      const asked = concerned.length > 0 ? concerned : all;
      const share = { ...context, maxChars: Math.floor(context.maxChars / asked.length) };
      const ask = (machine: MachineSettings): Promise<FromHost<Data>> =>
        run(input, new Machine(machine, share)).catch((error) => ({ error: toFailure(error) }))
          .then((data) => ({ host: machine.name, ...data }));
      return { hosts: await Promise.all(asked.map(ask)) };
    },
    render(data: Data | FromAll<Data>, given, view) {
      const input = given as InputOf<Shape>;
      if (!("hosts" in data)) return render(data, input, view);
      const describe = (one: FromHost<Data>): string =>
        `[${one.host}]\n${"error" in one ? `NOT CHECKED: ${one.error.message}` : render(one, input, view)}`;
      return data.hosts.map(describe).join("\n\n");
    },
    healthy: healthy &&
      ((data: Data | FromAll<Data>) =>
        "hosts" in data ? data.hosts.every((one) => !("error" in one) && healthy(one)) : healthy(data)),
  };
}

function machineNamed(name: string, { local, hosts }: Settings): MachineSettings {
  const machine = [local, ...hosts].find((machine) => machine.name === name);
  if (machine) return machine;
  throw new ToolError(
    "not_found",
    `No host is called "${name}"`,
    suggest(name, [...hosts.map(({ name }) => name), ALL]),
  );
}

/** The tool as these settings offer it: `host` names the configured hosts, and is left out if there are none. */
export function withHostChoices(tool: AnyTool<Settings>, { hosts, hasHosts, isConfined }: Settings): AnyTool<Settings> {
  const { host, ...input } = tool.input;
  if (!host || (hasHosts && isConfined)) return tool;
  if (!hasHosts) return { ...tool, input };
  const choices = [...hosts.map(({ name }) => name), ALL].join(", ");
  return { ...tool, input: { ...input, host: z.string().describe(`${choices}. Default: this machine`).optional() } };
}
