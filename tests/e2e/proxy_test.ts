import assert from "node:assert/strict";
import { Machine } from "../harness.ts";

const LOOPBACK = { hostname: "127.0.0.1", port: 0, onListen() {} };

Deno.test("a sandbox uses the user's proxy, but not for loopback, and gains no host by it", async () => {
  const asked = [];
  // It answers every request itself, and passes none on.
  await using proxy = Deno.serve(LOOPBACK, ({ url, headers }) => {
    asked.push(url);
    if (url.endsWith("/away")) return Response.redirect("http://other.invalid/");
    return new Response(`by proxy, ${headers.has("proxy-authorization") ? "logged in" : "anonymous"}`);
  });
  await using site = Deno.serve(LOOPBACK, () => new Response("direct"));
  await using machine = new Machine();
  const urls = {
    far: "http://crm.invalid/",
    away: "http://crm.invalid/away",
    near: `http://127.0.0.1:${site.addr.port}/`,
  };
  machine.config(
    Object.entries(urls).map(([name, url]) => `[tools.${name}]\ndescription = "A site"\nhttp.url = "${url}"\n`).join(
      "",
    ),
  );
  const session = await machine.serve([], { http_proxy: `http://ada:proxy-pw-91c4@127.0.0.1:${proxy.addr.port}` });

  assert.equal((await session.call("far")).text, "by proxy, logged in");
  assert.equal((await session.call("near")).text, "direct");
  await session.fails("away", {}, "denied", /redirects to other\.invalid/);
  assert.deepEqual(asked, [urls.far, urls.away]);
  assert.ok(!(await machine.run(["permissions", "far"])).stdout.includes(String(proxy.addr.port)));
});
