import { connect } from "node:tls";
import { messageOf } from "#base/errors.ts";
import { isoSeconds } from "#base/format_time.ts";
import { readUpTo } from "#base/streams.ts";
import { type Deadline, decodeReply, type Endpoint, send } from "#clients/http/mod.ts";
import type { Site } from "./settings.ts";

/** What one request to a site found. */
export interface Visit {
  name: string;
  ok: boolean;
  status: number | null;
  milliseconds: number | null;
  certificate_expires: string | null;
  reason?: string;
}

const TIMEOUT_MS = 10_000;
const MAX_REDIRECTS = 5;
const MAX_PAGE_BYTES = 2 * 1024 * 1024;

/** Requests a site's page. A site that is down is a normal result, and not an error. */
export async function visit(name: string, site: Site, deadline: Deadline): Promise<Visit> {
  const down = { name, ok: false, status: null, milliseconds: null, certificate_expires: null };
  if ("problem" in site) return { ...down, reason: site.problem.message };
  const found = await fetchPage(site, deadline).catch((error) => ({ reason: messageOf(error) }));
  const stalled = found.reason?.includes("did not answer");
  return { ...down, ...found, certificate_expires: stalled ? null : await certificateExpiry(site.endpoint) };
}

async function fetchPage(site: Exclude<Site, { problem: unknown }>, deadline: Deadline): Promise<Partial<Visit>> {
  const { endpoint, contains } = site;
  const started = performance.now();
  for (let path = site.target, hops = 0;; hops++) {
    const response = await send(endpoint, { path, keepsRedirect: true, idleTimeoutMs: TIMEOUT_MS }, deadline);
    const { status, headers } = response;
    const milliseconds = Math.round(performance.now() - started);
    const { bytes } = await readUpTo(response.body, contains ? MAX_PAGE_BYTES : 0);
    const verdict = (ok: boolean, reason?: string): Partial<Visit> => ({ ok, status, milliseconds, reason });
    const location = status >= 300 && status < 400 && status !== site.status ? headers.get("location") : null;
    const next = location ? URL.parse(location, endpoint.url + path) : null;
    if (next?.origin === endpoint.url) {
      if (hops === MAX_REDIRECTS) return verdict(false, "it redirects without end");
      path = next.pathname + next.search;
    } else if (next) {
      // The grant covers only this site, so the page that it redirects to cannot be checked.
      return verdict(!contains && !site.status, `it redirects to ${next.origin}, which was not checked`);
    } else if (site.status ? status !== site.status : status >= 400) {
      return verdict(false, site.status ? `the status should be ${site.status}` : undefined);
    } else {
      const lacking = contains !== undefined && !(await decodeReply(bytes, headers)).includes(contains);
      return verdict(!lacking, lacking ? `the page does not hold "${contains}"` : undefined);
    }
  }
}

/**
 * fetch does not expose the certificate, so this makes a second TLS handshake. It sends no data, so it can safely
 * accept an expired certificate.
 */
function certificateExpiry({ url }: Endpoint): Promise<string | null> {
  const { protocol, hostname, port } = new URL(url);
  if (protocol !== "https:") return Promise.resolve(null);
  const host = hostname.replace(/^\[|\]$/g, "");
  const servername = /^[\d.]+$|:/.test(host) ? undefined : host;
  return new Promise((resolve) => {
    const socket = connect({ host, port: Number(port || 443), servername, rejectUnauthorized: false }, () => {
      const expires = Date.parse(socket.getPeerCertificate().valid_to);
      resolve(expires ? isoSeconds(expires) : null);
      socket.destroy();
    });
    socket.setTimeout(TIMEOUT_MS, () => socket.destroy()).on("error", () => {}).on("close", () => resolve(null));
  });
}
