// The headers with which a browser lets a page of an admitted origin call the server.

const PREFLIGHT_KEPT_SECONDS = 600;

/** The answer to a preflight, which carries no token. */
export function preflightResponse({ headers }: Request): Response {
  return new Response(null, {
    status: 204,
    headers: {
      "Access-Control-Allow-Methods": "GET, POST, DELETE",
      "Access-Control-Allow-Headers": headers.get("access-control-request-headers") ?? "",
      "Access-Control-Max-Age": String(PREFLIGHT_KEPT_SECONDS),
    },
  });
}

/** A response that a page of this origin may read. */
export function readableBy(origin: string, response: Response): Response {
  const readable = new Response(response.body, response);
  readable.headers.set("Access-Control-Allow-Origin", origin);
  readable.headers.set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After, Mcp-Protocol-Version");
  readable.headers.append("Vary", "Origin");
  return readable;
}
