// Drives dist/toolbox as a user would, from a home folder of the test's own.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { findProgram } from "#host/config/find_program.ts";
import { isInstalled } from "./programs.ts";

export const PROJECT = dirname(import.meta.dirname!);
export const TOOLBOX = join(PROJECT, "dist/toolbox");

/** Whether `.ci/run` started the tests. Any other CI may have nothing installed, so `CI` does not count. */
export const IN_CI = Deno.env.get("TOOLBOX_TEST_CI") === "1";

/** The folder of real data sets that TOOLBOX_TEST_DATA names, if any. Only tests/data_sets may depend on it. */
export const DATA = Deno.env.get("TOOLBOX_TEST_DATA") ? resolve(Deno.env.get("TOOLBOX_TEST_DATA")!) : undefined;

/** Where scripts/install puts the servers and peers that do not come from the system's packages. */
export const INSTALLED = Deno.env.get("TOOLBOX_TEST_INSTALLS") ?? join(Deno.env.get("HOME")!, ".cache/toolbox-tests");

/** Options for a test that needs other programs. It is skipped if one is missing, or only has the name of the real one. */
export function needing(...programs: string[]) {
  return skippedWithout(programs.filter((program) => !isInstalled(program)));
}

/** Options for a test that needs installed files, such as a font. It is skipped if one is missing. */
export function needingFiles(...paths: string[]) {
  return skippedWithout(paths.filter((path) => !existsSync(path)));
}

/** `.ci/run` counts a skipped test as a failure, so its log must give the cause. */
function skippedWithout(missing: string[]) {
  if (IN_CI && missing.length > 0) console.error(`Not installed, or not the real program: ${missing.join(", ")}`);
  return { ignore: missing.length > 0 };
}

/** A port on loopback that nothing listens on. */
export function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** Waits until a condition holds, and returns its value. */
export async function until(condition, what = "the condition", seconds = 60) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end;) {
    const value = await Promise.try(condition).catch(() => undefined);
    if (value) return value;
    await new Promise((wake) => setTimeout(wake, 50));
  }
  assert.fail(`Waited in vain for ${what}`);
}

/** Runs another program, such as a judge of the output, and returns what it printed. */
export async function runProgram(program: string, args: string[], options: Deno.CommandOptions = {}) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** Whether a process is running, and is not just waiting to be reaped. */
export async function isRunning(pid: number) {
  if (Deno.build.os !== "linux") {
    return /^\s*[^Z\s]/.test((await runProgram("ps", ["-o", "stat=", "-p", String(pid)])).stdout);
  }
  // A slim Linux image has no ps.
  return /^State:\s+[^ZX\s]/m.test(await readFile(`/proc/${pid}/status`, "utf8").catch(() => ""));
}

/** An empty machine: a home and a project folder, removed with `await using`. No default address is reachable from it. */
export class Machine {
  root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "toolbox-test-" }));
  home = join(this.root, "home");
  project = join(this.root, "project");
  env: Record<string, string> = {
    HOME: this.home,
    // Empty, so that no test meets the machine's own systemctl or ssh by accident.
    PATH: join(this.root, "bin"),
    TZ: "UTC",
    // Embedding in the background would cost CPU time, and change rankings in the middle of a test.
    TOOLBOX_BUILT_IN_EMBEDDINGS: "off",
    OLLAMA_URL: `http://127.0.0.1:${freePort()}`,
    DOCKER_HOST: `unix://${this.root}/no-docker.sock`,
  };
  #sessions: Session[] = [];

  /** `command` starts the program under test. */
  constructor(public command = [TOOLBOX]) {
    for (const folder of [this.project, this.env.PATH, join(this.home, ".cache/toolbox")]) {
      mkdirSync(folder, { recursive: true });
    }
    symlinkSync(sharedRuntimes(), join(this.home, ".cache/toolbox/runtime"));
  }

  /** The absolute path of a file in the project. */
  path(name: string) {
    return resolve(this.project, name);
  }

  /** Writes a file, in the project unless the path is absolute, and returns its path. */
  write(name: string, content: string | Uint8Array, mode?: number) {
    const path = this.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  /** Writes the user's config file. */
  config(toml: string) {
    return this.write(join(this.home, ".config/toolbox/config.toml"), toml);
  }

  /** Puts programs of the real machine on this one's PATH. */
  install(...programs: string[]) {
    for (const name of programs) symlinkSync(findProgram(name)!.path, join(this.env.PATH, name));
  }

  /** Starts the program, for a test that talks to it or kills it. */
  spawn(args: string[], options: Deno.CommandOptions = {}) {
    const [program, ...first] = this.command;
    return new Deno.Command(program, {
      args: [...first, ...args],
      cwd: this.project,
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      ...options,
      clearEnv: true,
      env: { ...this.env, ...options.env },
    }).spawn();
  }

  /** Runs the command line. */
  async run(args: string[], { stdin = "", ...options } = {}) {
    const child = this.spawn(args, { ...options, stdin: "piped" });
    new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  /** Runs the command line with --json, expects success, and returns the data. */
  async json(args: string[], options = {}) {
    const { code, stdout, stderr } = await this.run(["--json", ...args], options);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  }

  /** Starts an MCP server with these flags, and connects the official client to it. */
  async serve(flags: string[] = [], env = {}) {
    const [command, ...first] = this.command;
    const args = [...first, "serve", "--structured", ...flags];
    const options = { command, args, cwd: this.project, env: { ...this.env, ...env }, stderr: "pipe" as const };
    const session = new Session(new StdioClientTransport(options));
    this.#sessions.push(session);
    // The first start unpacks the program, which can outlast the default of a minute on a busy machine.
    await session.client.connect(session.transport, { timeout: 600_000 });
    return session;
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#sessions.map(({ client }) => client.close()));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A client that is connected to a server. */
export class Session {
  client: Client;
  /** What the server has written to stderr. */
  log = "";

  constructor(public transport, clientOptions = {}) {
    this.client = new Client({ name: "test", version: "1" }, clientOptions);
    transport.stderr?.on("data", (chunk) => this.log += chunk);
  }

  /** Calls a tool. `options` are the SDK's: signal, onprogress and timeout. */
  async call(name: string, args = {}, options = {}) {
    const result = await this.client.callTool({ name, arguments: args }, { timeout: 600_000, ...options });
    const [{ text }, ...images] = result.content;
    return { text, images, data: result.structuredContent, isError: result.isError === true };
  }

  /** Calls a tool, expects success, and returns its data. */
  async data(name: string, args = {}) {
    const { text, data, isError } = await this.call(name, args);
    assert.ok(!isError, text);
    return data;
  }

  /** Calls a tool, expects an error with this code and message, and returns its text. */
  async fails(name: string, args, code: string, message = /./) {
    const { text, data } = await this.call(name, args);
    assert.equal(data.error?.code, code, text);
    assert.match(text, message);
    return text;
  }

  async toolNames() {
    return (await this.client.listTools()).tools.map(({ name }) => name);
  }
}

/** One unpacked runtime serves every test of a build, since unpacking takes a second. Older builds' are removed. */
function sharedRuntimes() {
  const parent = join(PROJECT, "dist/test-runtimes");
  const build = String(existsSync(TOOLBOX) ? statSync(TOOLBOX).mtimeMs : 0);
  mkdirSync(join(parent, build), { recursive: true });
  for (const old of readdirSync(parent).filter((name) => name !== build)) {
    rmSync(join(parent, old), { recursive: true, force: true, maxRetries: 3 });
  }
  return join(parent, build);
}
