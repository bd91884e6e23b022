/** Passes requests on to Ollama. It keeps each chat's body, and counts the requests that have no answer yet. */
export function recorder(target: string) {
  const seen = { chats: [], waiting: 0 };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { method, signal } = request;
    const { pathname } = new URL(request.url);
    const body = await request.text() || undefined;
    if (pathname === "/api/chat") seen.chats.push(JSON.parse(body!));
    seen.waiting++;
    const gone = new AbortController();
    const leave = () => gone.abort();
    signal.addEventListener("abort", leave);
    try {
      return await fetch(target + pathname, { method, body, signal: gone.signal });
    } catch {
      return new Response(null, { status: 502 });
    } finally {
      signal.removeEventListener("abort", leave);
      seen.waiting--;
    }
  });
  return Object.assign(seen, {
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  });
}
