import assert from "node:assert/strict";
import { freePort, Machine, needing } from "../../harness.ts";
import { makeCertificates, serverPem } from "../../servers/certificates.ts";

Deno.test("http_check tells sites that are up from those that are not", needing("openssl"), async () => {
  await using machine = new Machine();
  const certificates = await makeCertificates(machine.path("tls"), { days: 10 });
  const local = { hostname: "127.0.0.1", port: 0, onListen() {} };
  let strayed = false;
  await using other = Deno.serve(local, () => new Response(String(strayed = true)));
  const answer = (request) => {
    const { pathname } = new URL(request.url);
    const location = { "/moved": "/", "/loop": "/loop", "/away": `http://127.0.0.1:${other.addr.port}/` }[pathname];
    if (location) return new Response(null, { status: 302, headers: { location } });
    return new Response("Welcome", { status: Number(pathname.slice(1)) || 200 });
  };
  await using plain = Deno.serve(local, answer);
  await using secure = Deno.serve({ ...local, ...serverPem(certificates) }, answer);
  const [http, https] = [`http://127.0.0.1:${plain.addr.port}`, `https://localhost:${secure.addr.port}`];
  machine.config(`[system.sites]
    moved = { url = "${http}/moved", contains = "Welcome" }
    locked = { url = "${http}/401", status = 401 }
    away = "${http}/away"
    secure = { url = "${https}", ca = "${certificates.ca}" }
    untrusted = "${https}"
    broken = "${http}/503"
    loop = "${http}/loop"
    blank = { url = "${http}", contains = "Basket" }
    closed = "http://me:hunter2hunter2@127.0.0.1:${freePort()}"
    unset = "\${SITE_URL}"`);
  const session = await machine.serve();
  const { data, text } = await session.call("http_check");
  const sites = Object.fromEntries(data.sites.map((site) => [site.name, site]));

  assert.deepEqual(data.sites.filter(({ ok }) => ok).map(({ name }) => name), ["moved", "locked", "away", "secure"]);
  assert.deepEqual([sites.moved.status, sites.broken.status, sites.closed.status], [200, 503, null]);
  for (const { certificate_expires } of [sites.secure, sites.untrusted]) {
    assert.equal(Math.round((Date.parse(certificate_expires) - Date.now()) / 86_400_000), 10);
  }
  assert.match(sites.untrusted.reason, /certificate/);
  assert.match(sites.unset.reason, /SITE_URL.* is not set/);
  assert.doesNotMatch(text, /hunter2/);
  assert.equal(strayed, false);
  await session.fails("http_check", { name: "secur" }, "not_found", /Did you mean "secure"/);
});

Deno.test("tools with nothing to work on are not listed", async () => {
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "system"]);
  assert.deepEqual(await session.toolNames(), [
    "word_count",
    "disk_free",
    "disk_usage",
    "host_status",
    "service_status",
    "log_tail",
  ]);
  await session.fails("http_check", {}, "unavailable", /Add sites\.NAME/);
});
