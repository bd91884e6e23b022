// A stand-in for Qdrant. tests/data_sets checks its requests and replies against the maker's OpenAPI file.

/** A live Qdrant to test against, in place of the stand-in. */
const LIVE = Deno.env.get("TOOLBOX_TEST_QDRANT_URL");
const TOKEN = Deno.env.get("TOOLBOX_TEST_QDRANT_TOKEN") ?? "qdrant-test-key";
const PAGE_SIZE = 2;

/** Starts a server, which `isDown` makes fail. Use `await using`. */
export function startQdrant() {
  const collections = new Map();
  const used = new Set<string>();
  const exchanges = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (qdrant.isDown) return new Response("Bad gateway", { status: 502 });
    const { pathname, search, searchParams } = new URL(request.url);
    const [, name, rest] = /^\/collections\/([^/]+)(.*)/.exec(pathname)!;
    const { method, headers } = request;
    const body = await request.text() || undefined;
    used.add(name);
    if (LIVE) return fetch(LIVE + pathname + search, { method, headers, body });
    if (headers.get("authorization") !== `Bearer ${TOKEN}`) {
      return new Response("Invalid API key or JWT", { status: 401 });
    }
    const json = body && JSON.parse(body);
    const result = answer(collections, name, `${method} ${rest}`, json);
    if (!result) return Response.json({ status: { error: `Not found: Collection ${name}` }, time: 0 }, { status: 404 });
    const reply = { result, status: "ok", time: 0 };
    exchanges.push({ request: { method, path: pathname, query: Object.fromEntries(searchParams), body: json }, reply });
    return Response.json(reply);
  });
  const call = async (method, path, json?) => {
    const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
    return (await (await fetch(`${qdrant.url}/collections/${[...used][0]}${path}`, {
      method,
      headers,
      body: JSON.stringify(json),
    })).json()).result;
  };
  const qdrant = {
    url: `http://127.0.0.1:${server.addr.port}`,
    token: TOKEN,
    isDown: false,
    /** Each request that the stand-in answered with success, and its reply. */
    exchanges,
    /** The number of points in the first collection that was used, and its removal. */
    count: async () => (await call("POST", "/points/count", { exact: true })).count,
    drop: () => call("DELETE", ""),
    async [Symbol.asyncDispose]() {
      qdrant.isDown = false;
      await qdrant.drop();
      await server.shutdown();
    },
  };
  return qdrant;
}

function answer(collections, name, route, json) {
  const points = collections.get(name);
  if (route === "GET /exists") return { exists: points !== undefined };
  if (route === "PUT ") return !points && Boolean(collections.set(name, new Map()));
  if (!points) return undefined;
  if (route === "DELETE ") return collections.delete(name);
  if (route === "POST /points/count") return { count: points.size };
  if (route === "POST /points/scroll") {
    const ids = [...points.keys()].filter((id) => id >= (json.offset ?? 0)).sort((a, b) => a - b);
    return { points: ids.slice(0, PAGE_SIZE).map((id) => ({ id })), next_page_offset: ids[PAGE_SIZE] ?? null };
  }
  if (route === "POST /points/query") {
    const cosine = (vector) =>
      vector.reduce((sum, x, i) => sum + x * json.query[i], 0) / Math.hypot(...vector) / Math.hypot(...json.query);
    const allowed = [...points].filter(([id]) => json.filter?.must[0].has_id.includes(id) ?? true);
    const scored = allowed.map(([id, vector]) => ({ id, version: 0, score: cosine(vector) }));
    return { points: scored.sort((a, b) => b.score - a.score).slice(0, json.limit) };
  }
  for (const point of json.points) route === "PUT /points" ? points.set(point.id, point.vector) : points.delete(point);
  return { operation_id: 0, status: "completed" };
}
