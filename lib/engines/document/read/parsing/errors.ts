import { ToolError } from "#base/errors.ts";

/** The error for a file that is encrypted with a password. */
export function encrypted(name: string): ToolError {
  const remedy = "Open it in the program that made it, and save a copy with no password";
  return new ToolError("invalid_input", `${name} is encrypted with a password`, remedy);
}
