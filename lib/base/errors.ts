export const ERROR_CODES = [
  "invalid_input",
  "not_found",
  "denied",
  "unavailable",
  "timeout",
  "too_large",
  "internal",
] as const;

export type ErrorCode = typeof ERROR_CODES[number];

/** An error as plain data: what `--json` prints, and what crosses the sandbox. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

/** A failure that the caller can act on. It reads "<what happened>. <what to try>". */
export class ToolError extends Error {
  constructor(readonly code: ErrorCode, happened: string, remedy: string) {
    super(`${asSentence(happened)} ${asSentence(remedy)}`.trim());
  }

  /** Rebuilds an error from its plain form. */
  static from({ code, message }: Failure): ToolError {
    return Object.assign(new ToolError(code, "", ""), { message });
  }
}

/** An error in the arguments or the config. The command line exits with 2 for it. */
export class UsageError extends ToolError {
  constructor(happened: string, remedy: string) {
    super("invalid_input", happened, remedy);
  }
}

function asSentence(text: string): string {
  const trimmed = text.trim();
  return trimmed === "" || /[.?!;]$/.test(trimmed) ? trimmed : `${trimmed}.`;
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Turns anything thrown into a failure. An unexpected error gets the code `internal`. */
export function toFailure(error: unknown): Failure {
  const { code, message } = error instanceof ToolError ? error : explain(error);
  return { code, message };
}

function explain(error: unknown): ToolError {
  const message = messageOf(error);
  if (error instanceof Deno.errors.NotCapable) {
    const needed = message.replace(/, (run again|specify the required).*/s, "");
    return new ToolError("denied", `The sandbox refused: ${needed}`, `Run "toolbox permissions" to see the grant`);
  }
  if (/No space left on device|Disk quota exceeded|database or disk is full/i.test(message)) {
    return new ToolError("unavailable", `The disk is full: ${message}`, "Free some space and call again");
  }
  if (/Read-only file system|readonly database/i.test(message)) {
    return new ToolError("unavailable", `A disk is read-only: ${message}`, "Point XDG_CACHE_HOME at one that is not");
  }
  if (/Array buffer allocation failed|Invalid string length|out of memory/i.test(message)) {
    return new ToolError("too_large", "The call ran out of memory", "Give it a smaller input");
  }
  return new ToolError("internal", `Unexpected failure: ${message}`, "If it happens again, report it as a bug");
}
