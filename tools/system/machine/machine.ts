// The sandbox's side of a machine. Every tool goes through this, so it works the same here and over ssh.
import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk";
import { waitBefore } from "#sdk/deadline.ts";
import type { MachineSettings, Settings } from "../settings.ts";
import type { CommandName, RequestOf } from "./commands.ts";
import type { Answer, Question } from "./service.ts";

/** A file or a folder, as a script lists it. */
export interface Entry {
  path: string;
  kind: "file" | "folder" | "other";
  bytes: number;
  /** Milliseconds since 1970, by the machine's own clock. */
  modified: number;
  /** Changes whenever the file does, even if its size and time are put back. */
  version: string;
}

// Long enough for a sleeping disk to spin up.
const USUAL_WAIT_MS = 30_000;
/** The time before the deadline that is reserved for reporting a partial answer. */
const REPORTING_MS = 700;

/** This machine or another host, for the length of one call. */
export class Machine {
  constructor(readonly settings: MachineSettings, readonly context: Context<Settings>) {}

  /** The machine's name for the start of a sentence. */
  get title(): string {
    return this.settings.ssh ? this.settings.name : "This machine";
  }

  /** Runs a command that should be quick, to its end. */
  async run<Name extends CommandName>(command: Name, request: RequestOf<Name>): Promise<Reply> {
    const reply = await this.runFor(USUAL_WAIT_MS, command, request);
    if (reply.code === undefined) throw this.tooSlow();
    return reply;
  }

  /**
   * Waits for a command for a given time, or until the deadline. If it has not ended by then, the reply has no `code`.
   */
  async runFor<Name extends CommandName>(ms: number, command: Name, request: RequestOf<Name>): Promise<Reply> {
    const waitMs = Math.min(ms, waitBefore(this.context, REPORTING_MS));
    const question: Question = { host: this.settings.name, command, request, waitMs };
    return new Reply(await this.context.ask<Answer>(question));
  }

  tooSlow(): ToolError {
    return new ToolError("timeout", `${this.title} did not answer in time`, "Check its load and its disks");
  }
}

/** What a script printed, mostly as lines of "key value". */
export class Reply {
  readonly code: number | undefined;
  readonly started: boolean;
  readonly bytes: Uint8Array;
  readonly stderr: string;
  #lines?: string[];

  constructor({ code, started, stdout, stderr }: Answer) {
    this.code = code;
    this.started = started;
    this.bytes = stdout;
    this.stderr = stderr.trim();
  }

  /** Its whole lines. A command that is still running may be in the middle of another. */
  get lines(): string[] {
    return this.#lines ??= new TextDecoder().decode(this.bytes).split("\n").slice(0, -1);
  }

  values(key: string): string[] {
    return this.lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
  }

  /** The last value of a key. */
  value(key: string): string | undefined {
    return this.values(key).at(-1);
  }

  get entries(): Entry[] {
    return this.values("entry").map((line) => {
      const [type, bytes, seconds, stamp, ...path] = line.split("|");
      const kind = /^regular/i.test(type) ? "file" : /^directory/i.test(type) ? "folder" : "other";
      const version = [bytes, seconds, stamp].join(":");
      return { path: path.join("|"), kind, bytes: Number(bytes), modified: Number(seconds) * 1000, version };
    });
  }

  /** Throws if the script failed. The scripts exit with the errno of what is wrong with their path. */
  orThrow(path: string): this {
    if (!this.code) return this;
    if (this.code === 2) throw new ToolError("not_found", `${path} does not exist`, "Check the path");
    if (this.code === 13) {
      throw new ToolError("denied", `The system denies access to ${path}`, "Check its owner and mode");
    }
    if (this.code === 20) throw new ToolError("invalid_input", `${path} is not a folder`, "Give the path of a folder");
    const cause = this.stderr || `exit status ${this.code}`;
    throw new ToolError("unavailable", `${path} cannot be read: ${cause}`, "Check it by hand");
  }
}
