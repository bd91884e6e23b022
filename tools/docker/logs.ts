import { ToolError } from "#base/errors.ts";
import { toSecond } from "#base/format_time.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { waitBefore } from "#sdk/deadline.ts";
import { contextFilter, GAP } from "#sdk/grep.ts";
import { lastThatFit } from "#sdk/log_lines.ts";
import { refusalIn } from "#clients/http/mod.ts";
import { type Docker, open } from "./api.ts";
import { type Container, findContainer } from "./containers.ts";
import { type LogFilter, logFilter } from "./log_filter.ts";
import { type Entry, LogDecoder } from "./log_stream.ts";
import { maskerFor } from "./secrets.ts";

interface Request {
  lines: number;
  since?: string;
  until?: string;
  grep?: string;
  around?: number;
  timestamps?: boolean;
}

/** The end of a container's log, oldest line first. */
export interface Log {
  name: string;
  lines: string[];
  /** The times of the first and the last line. */
  from?: string;
  to?: string;
  /** Why there are fewer lines than were asked for, though the log has more. */
  stopped?: "size" | "depth" | "time";
  /** How far back the search went, when it stopped for its depth or for time. */
  searched_from?: string;
}

/** The matches among the last N messages. */
interface Window {
  kept: Entry[];
  oldest?: string;
  bytes: number;
  isEnough: boolean;
}

interface Search {
  container: Container;
  tail: number;
  lines: number;
  around?: number;
  filter: LogFilter;
}

const FIRST_SEARCH = 2_000;
const WIDENING = 6;
// How far a search goes back unless it is given a time.
const USUAL_DEPTH = { messages: 72_000, bytes: 64 * 1024 * 1024 };
const NOTE_CHARS = 300;
const REPORTING_MS = 1_500;

/** Finds a container, and reads the end of its log. */
export async function logs(request: Request & { name: string }, docker: Docker): Promise<Log> {
  const container = await findContainer(docker, request.name);
  try {
    return await readLog(container, request, docker);
  } catch (error) {
    const { words = "" } = refusalIn(error);
    if (!/does not support reading/.test(words)) throw error;
    throw new ToolError("unavailable", `Docker says: ${words}`, "Look where that driver sends it, or use json-file");
  }
}

/** The daemon can only give a log's last N messages, oldest first, so a search asks for more and more of them. */
export async function readLog(container: Container, request: Request, docker: Docker): Promise<Log> {
  const { lines, since, until, grep, around } = request;
  if (grep) await loadTokenRules();
  // One more, since the first may be the end of a longer line.
  const tail = Math.max(lines + 1, grep || until ? FIRST_SEARCH : 0);
  const search = { container, tail, lines, around, filter: logFilter(request, maskerFor(container)) };
  let window = await readWindow(search, docker);
  let stopped: Log["stopped"];
  while (!stopped && !window.isEnough) {
    const isDeep = search.tail >= USUAL_DEPTH.messages || window.bytes * WIDENING > USUAL_DEPTH.bytes;
    if (isDeep && !since && !until) stopped = "depth";
    else {
      search.tail *= WIDENING;
      const wider = await readInTime(search, docker);
      if (wider) window = wider;
      else stopped = "time";
    }
  }
  const all = window.kept.map(({ time, text }) => request.timestamps ? `${time.slice(0, 23)}Z ${text}` : text);
  const fitting = lastThatFit(all, docker.maxChars - NOTE_CHARS);
  const timeOf = (time?: string): string | undefined => time && toSecond(time);
  return {
    name: container.Name.slice(1),
    lines: fitting,
    from: timeOf(window.kept.at(-fitting.length)?.time),
    to: timeOf(window.kept.at(-1)?.time),
    stopped: fitting.length < all.length ? "size" : stopped,
    searched_from: stopped && timeOf(window.oldest),
  };
}

/** Reads the last `tail` messages, and keeps the last lines among them that are wanted. */
async function readWindow({ container, tail, lines, around, filter }: Search, docker: Docker): Promise<Window> {
  const sift = contextFilter(filter.matches, { around, gapBefore: ({ time }) => ({ time, text: GAP }) });
  const kept: (Entry & { isFirst: boolean })[] = [];
  let first: Entry | undefined;
  let bytes = 0;
  const decoder = new LogDecoder(container.Config.Tty, (entry) => {
    first ??= entry;
    if (!filter.isInTime(entry)) return;
    for (const wanted of sift(entry)) kept.push({ ...filter.show(wanted), isFirst: wanted === first });
    if (kept.length > 2 * lines) kept.splice(0, kept.length - lines);
  });
  const query = { stdout: 1, stderr: 1, timestamps: 1, tail, since: filter.since };
  const response = await open(docker, { path: `/containers/${container.Id}/logs`, query });
  for await (const chunk of response.body) {
    bytes += chunk.length;
    decoder.push(chunk);
  }
  decoder.end();
  const reachesStart = decoder.messages < tail;
  // The first line may be only the end of a longer line, so it is kept only if there is no other.
  const whole = kept.filter(({ isFirst }) => reachesStart || !isFirst);
  const isEnough = reachesStart || whole.length >= lines;
  return { kept: (whole.length ? whole : kept).slice(-lines), oldest: first?.time, bytes, isEnough };
}

/** A wider window, or undefined if the call's time runs out first. */
async function readInTime(search: Search, docker: Docker): Promise<Window | undefined> {
  const late = AbortSignal.timeout(waitBefore(docker, REPORTING_MS));
  try {
    return await readWindow(search, { ...docker, signal: AbortSignal.any([docker.signal, late]) });
  } catch (error) {
    if (!late.aborted) throw error;
  }
}
