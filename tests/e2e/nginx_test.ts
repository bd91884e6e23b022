import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { findProgram } from "#host/config/find_program.ts";
import { needing, Session } from "../harness.ts";
import { examplesIn } from "../manual.ts";
import { probeMachine } from "../probe/build.ts";
import { makeCertificates } from "../servers/certificates.ts";
import { ServerProcess } from "../servers/process.ts";
import { holdingServer, makeToken, TeamServer } from "../servers/team.ts";

const NGINX = findProgram("nginx")?.path ?? "/usr/sbin/nginx";

/** The manual's config, with this test's ports and certificate, inside the least that nginx needs around it. */
function manualConfig(port, upstreams, { cert, key }) {
  const site = examplesIn("docs/team.md", "nginx")[0]
    .replace(":8081", `:${upstreams[0]}`).replace(":8082", `:${upstreams[1]}`).replace("443", `127.0.0.1:${port}`)
    .replace("/etc/ssl/toolbox/cert.pem", cert).replace("/etc/ssl/toolbox/key.pem", key);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  return `daemon off; master_process off; pid nginx.pid; events {}
    http { log_format used $upstream_addr; access_log used.log used; ${temporary.join(" ")} ${site} }`;
}

Deno.test("behind the manual's nginx, progress arrives before the result", needing(NGINX, "openssl"), async () => {
  await using machine = await probeMachine();
  await using held = holdingServer();
  machine.config(`probe.port = ${held.port}`);
  const token = await makeToken(machine, "ci");
  await using first = await TeamServer.start(machine);
  await using second = await TeamServer.start(machine);
  const certificates = await makeCertificates(machine.path("tls"));
  const ports = [first.url.port, second.url.port];
  await using nginx = await ServerProcess.start({
    program: NGINX,
    prepare: ({ folder, port }) => writeFileSync(join(folder, "nginx.conf"), manualConfig(port, ports, certificates)),
    args: ({ folder }) => ["-p", folder, "-c", "nginx.conf", "-e", "stderr"],
  });

  using client = Deno.createHttpClient({ caCerts: [readFileSync(certificates.ca, "utf8")] });
  const session = new Session(
    new StreamableHTTPClientTransport(new URL(`https://127.0.0.1:${nginx.port}/mcp`), {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
      fetch: (url, init) => fetch(url, { ...init, client }),
    }),
  );
  await session.client.connect(session.transport);
  // The tool cannot finish until its progress has been seen.
  const { text } = await session.call("wait", {}, { onprogress: () => held.release(), timeout: 40_000 });
  assert.equal(text, "released");
  await session.client.close();
  const used = readFileSync(join(nginx.folder, "used.log"), "utf8");
  for (const port of ports) assert.match(used, new RegExp(`:${port}$`, "m"));
});
