// The loaded server's side of a replay: it checks what was replayed, and records its own answers for the next start.
import { dirname, join } from "node:path";
import type { Catalog } from "#host/catalog/catalog.ts";
import { removeOlderThan } from "#host/files/leftovers.ts";
import { replaceFile } from "#host/files/replace.ts";
import {
  type Exchange,
  fingerprintOf,
  type Inputs,
  type Message,
  type Recording,
  recordingFile,
  requestText,
} from "./recording.ts";
import type { Replayed } from "./replay.ts";

const TOOL_LIST = "tools/list";
const RECORDED_METHODS = ["server/discover", "initialize", TOOL_LIST];
const KEEP_DAYS = 30;
/** The variables that say where the config, the roots and programs are. */
const HOST_VARIABLES = ["HOME", "PATH", "TMPDIR", "TOOLBOX_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];

/** Watches a connection until its first tool list has been answered. */
export class Recorder {
  /** Settles when the recording is on disk. It never fails: without one, the next start is only slower. */
  saved: Promise<void> | undefined;
  #requests = new Map<Message["id"], Message>();
  #exchanges: Exchange[] = [];
  #isDone = false;
  /** Whether any answer was not replayed, or was replayed wrongly. */
  #needsSaving = false;
  #answered: Replayed["answered"];

  /** `inputs` is undefined if the answers cannot be reused. `onStaleList` tells the client to list the tools again. */
  constructor(private inputs: Inputs | undefined, replayed: Replayed | undefined, private onStaleList: () => void) {
    this.#answered = replayed?.answered ?? new Map();
  }

  received(message: Message): void {
    if (!this.#isDone && RECORDED_METHODS.includes(message.method ?? "")) this.#requests.set(message.id, message);
  }

  /** Takes note of a message that the server is about to send. False if the client has its answer already. */
  shouldSend(message: Message): boolean {
    const request = message.method === undefined ? this.#requests.get(message.id) : undefined;
    if (!request) return true;
    const [result, replayed] = [JSON.stringify(message.result), this.#answered.get(message.id)];
    this.#requests.delete(message.id);
    this.#answered.delete(message.id);
    this.#needsSaving ||= result !== replayed;
    if (result !== undefined) this.#exchanges.push({ request: requestText(request), result });
    if (request.method === TOOL_LIST && !this.#isDone) {
      this.#isDone = true;
      if (replayed !== undefined && replayed !== result) this.onStaleList();
      if (this.#needsSaving && result !== undefined) this.saved = this.#save().catch(() => {});
    }
    return replayed === undefined;
  }

  async #save(): Promise<void> {
    const [file, inputs] = [await recordingFile(), this.inputs];
    if (!file || !inputs) return;
    const recording: Recording = { inputs, fingerprint: await fingerprintOf(inputs), exchanges: this.#exchanges };
    await replaceFile(file, JSON.stringify(recording), 0o600);
    await removeOlderThan(dirname(file), KEEP_DAYS);
  }
}

/** All that a catalog's tool list depends on. Undefined if it runs the user's own code, which may read anything. */
export function inputsOf({ config: { consulted } }: Catalog): Inputs | undefined {
  if (consulted.usersCode) return undefined;
  return {
    paths: [...consulted.paths, ...gitFoldersAbove(Deno.cwd())],
    variables: [...consulted.variables, ...HOST_VARIABLES],
  };
}

/** The places whose existence decides which folder is the project. */
function gitFoldersAbove(folder: string): string[] {
  return [join(folder, ".git"), ...folder === dirname(folder) ? [] : gitFoldersAbove(dirname(folder))];
}
