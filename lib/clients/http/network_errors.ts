import { messageOf, ToolError } from "#base/errors.ts";
import { describe, type Endpoint } from "./endpoint.ts";

/** The advice after a change whose reply did not come. */
export const UNCONFIRMED = "The change may have been made all the same, so look before you repeat it";

/** The error for a service that has stopped answering. */
export function silent(endpoint: Endpoint, how: string, changes = false): ToolError {
  const remedy = `Check that it is not stalled or overloaded${changes ? `. ${UNCONFIRMED}` : ""}`;
  return new ToolError("timeout", `${describe(endpoint)} ${how}`, remedy);
}

/** Turns a failed connection into a `ToolError` with advice. */
export function networkError(endpoint: Endpoint, error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  if ((error as Error)?.name === "TimeoutError") return silent(endpoint, "did not finish its answer in time");
  const causes = causesOf(error);
  const cause = causes.split(/\(Connect\): |\(SendRequest\): /).at(-1)!.replace(/ \(os error \d+\)/, "");
  if (/Requires net access/.test(causes)) {
    const other = /access to "([^"]+)"/.exec(causes)?.[1];
    return new ToolError(
      "denied",
      `${describe(endpoint)} redirects to ${other}`,
      "Configure the final address instead",
    );
  }
  return new ToolError("unavailable", `${describe(endpoint)} cannot be reached (${cause})`, remedyFor(cause));
}

/** The messages of an error and of its cause. */
export function causesOf(error: unknown): string {
  return [error, (error as Error)?.cause].filter(Boolean).map(messageOf).join(": ");
}

function remedyFor(cause: string): string {
  if (/alert: (BadCertificate|CertificateRequired|UnknownCA)/.test(cause)) {
    return "It wants a client certificate from an authority that it trusts";
  }
  if (/certificate|UnknownIssuer/i.test(cause)) {
    return `Check its certificate, or give the private authority's PEM file as "ca"`;
  }
  if (/corrupt message|InvalidContentType/.test(cause)) return "It does not seem to speak TLS: try http://";
  if (/EACCES/.test(cause)) return "Join the group that owns the socket, and log in again";
  return "Check that it is running, and that the address is right";
}
