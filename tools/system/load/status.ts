/** A running process. Its name is its program's, with no arguments. 100% is one core. */
export interface Process {
  pid: number;
  name: string;
  user: string;
  cpu_percent: number;
  memory_bytes: number;
  unit?: string;
  container?: string;
}

/** A process that the kernel killed for lack of memory. */
export interface OomKill {
  time: string | null;
  pid: number;
  name: string;
}

/** What a machine is busy with. */
export interface HostStatus {
  /** Over 1, 5 and 15 minutes. */
  load: number[];
  cpus: number;
  memory: { total_bytes: number; available_bytes: number; used_bytes: number };
  swap: { total_bytes: number; used_bytes: number };
  uptime_seconds: number;
  /** Linux: the percentage of the last minute in which some task waited for each. macOS: its level for memory. */
  pressure: Record<string, number | string> | null;
  /** The latest, or null if the kernel's log cannot be read. */
  oom_kills: OomKill[] | null;
  oom_kills_since_boot: number | null;
  processes: Process[];
}

/** The lines of each section that the script printed. A section that it left out has none. */
export type Sections = (name: string) => string[];

/** Splits the script's output at its "== NAME" lines. */
export function sectionsOf(lines: string[]): Sections {
  const sections = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of lines) {
    if (line.startsWith("== ")) sections.set(line.slice(3), current = []);
    else if (line) current.push(line);
  }
  return (name) => sections.get(name) ?? [];
}
