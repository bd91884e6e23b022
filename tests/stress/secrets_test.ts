import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../harness.ts";
import { png } from "../tools/pdf/convert/images.ts";
import { encryptedPdf } from "../tools/pdf/fixtures.ts";

const NAMES = "pg redis s3 docker prom grafana flipt qdrant ollama header env site pdf".split(" ");
const secret = Object.fromEntries(NAMES.map((name) => [name, `planted-${name}-4e1d`]));

Deno.test("no configured secret reaches a result, an error, a log or the audit trail", async () => {
  await using machine = new Machine();
  // It refuses every request, and repeats all that it was sent, with any login decoded.
  let requests = 0;
  await using echo = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
    const basic = /^Basic (.*)/.exec(headers.get("authorization") ?? "")?.[1];
    const said = [basic && atob(basic), headers.get("authorization"), headers.get("api-key"), headers.get("x-key"), url]
      .join(" ");
    return Response.json({ message: said, error: said }, { status: [400, 401, 500][requests++ % 3] });
  });
  const address = `127.0.0.1:${echo.addr.port}`;
  machine.write("notes/plan.md", `The launch. ${Object.values(secret).slice(0, -1).join(" ")}`);
  machine.write("picture.png", png());
  machine.write("locked.pdf", encryptedPdf("other"));
  machine.write(join(machine.home, ".config/toolbox/secrets.env"), `HEADER_KEY=${secret.header}\n`, 0o600);
  machine.config(`
    ollama.url = "http://me:${secret.ollama}@${address}"
    embeddings = { model = "any", qdrant = { url = "http://${address}", token = "${secret.qdrant}" } }
    system.sites.blog = "http://${address}/?token=${secret.site}"
    postgres.main.url = "postgres://me:${secret.pg}@${address}/app"
    queues.main = { url = "redis://${address}", password = "${secret.redis}" }
    s3.main = { url = "http://${address}", access_key = "me", secret_key = "${secret.s3}" }
    docker.main.url = "http://me:${secret.docker}@${address}"
    prometheus.main = { url = "http://${address}", user = "me", password = "${secret.prom}" }
    grafana.main = {}
    flags.main = { url = "http://${address}", token = "${secret.flipt}" }
    tools.fetch = { description = "Fetch", http = { url = "http://${address}", headers = { X-Key = "\${HEADER_KEY}" } } }
    tools.show = { description = "Show", command = ["/usr/bin/env"], env = { API_TOKEN = "${secret.env}" } }`);
  Object.assign(machine.env, { GRAFANA_URL: `http://${address}`, GRAFANA_TOKEN: secret.grafana });
  delete machine.env.OLLAMA_URL;
  const flags = ["--notes", "notes", "--timeout", "20"];
  const session = await machine.serve(flags);
  const calls = {
    ...Object.fromEntries(
      "http_check pg_schema queue_list s3_list docker_ps prom_status grafana_search flag_list fetch show".split(" ")
        .map((tool) => [tool, {}]),
    ),
    recall: { query: `launch ${secret.pg}` },
    read_note: { name: "plan" },
    analyze_image: { path: "picture.png" },
    extract_pdf: { path: "locked.pdf", password: secret.pdf },
    [secret.redis]: { pasword: secret.pdf },
  };
  const said = [];
  for (const [tool, args] of Object.entries(calls)) said.push(await session.call(tool, args));
  said.push(await session.client.readResource({ uri: "config://app-settings" }), await session.client.listTools());
  for (
    const command of [["doctor"], ["tools"], ["permissions"], ["install", "codex", "--dry-run"], ["audit", "--json"]]
  ) {
    said.push(await machine.run([...command, ...flags]));
  }
  const trail = globSync(join(machine.home, ".local/share/toolbox/audit/*.jsonl")).map((file) =>
    readFileSync(file, "utf8")
  );
  const all = JSON.stringify([said, session.log, trail]);
  assert.deepEqual(all.match(/.{0,80}planted-\w+/g), null);
  assert.ok(requests >= 8 && all.includes("Bearer ***") && trail.length > 0);
});
