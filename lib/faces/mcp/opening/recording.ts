// The answers that a server gave to its client's first requests, kept in the cache for the next start.
// This file loads before all else, so it imports nothing: Node's modules alone take as long to load as Deno does.

/** A request without its id, and the result that it got. Both are JSON texts. */
export interface Exchange {
  request: string;
  result: string;
}

/** What a server's answers were made from, besides its arguments and its working folder. */
export interface Inputs {
  paths: string[];
  variables: string[];
}

/** One file of the cache. */
export interface Recording {
  inputs: Inputs;
  /** The state of the inputs at the time. */
  fingerprint: string;
  /** The handshake, and then the tool list. */
  exchanges: Exchange[];
}

/** A JSON-RPC message of any kind. */
export interface Message {
  id?: string | number;
  method?: string;
  params?: unknown;
  result?: unknown;
}

/** A request as an exchange has it. */
export function requestText({ method, params }: Message): string {
  return JSON.stringify({ method, params });
}

/** The file for this command line and working folder. A run from source has none, since the code may be edited. */
export async function recordingFile(): Promise<string | undefined> {
  const [cache, home] = [Deno.env.get("XDG_CACHE_HOME"), Deno.env.get("HOME")];
  const folder = cache?.startsWith("/") ? cache : home && `${home}/.cache`;
  if (!folder || Deno.mainModule.endsWith(".ts")) return undefined;
  return `${folder}/toolbox/openings/${await sha256([Deno.cwd(), Deno.args])}.json`;
}

/** A hash that changes with the program, and with any of the inputs. They may be secret, so only this is kept. */
export function fingerprintOf({ paths, variables }: Inputs): Promise<string> {
  const program = [Deno.execPath(), new URL(Deno.mainModule)].map((file) => {
    const { ino, size, mtime, ctime } = Deno.statSync(file);
    return [ino, size, mtime, ctime];
  });
  return sha256([program, paths.map(contentOf), variables.map((name) => Deno.env.get(name))]);
}

/** A file's text, since its size and times can stay the same through an edit. Anything else is known by its inode. */
function contentOf(path: string): string | number | null {
  try {
    const { isFile, ino } = Deno.statSync(path);
    return isFile ? Deno.readTextFileSync(path) : ino;
  } catch {
    return null;
  }
}

async function sha256(value: unknown): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(value)));
  return new Uint8Array(digest).toHex();
}
