import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../harness.ts";
import { bodyOf, privateKey, random, TOKENS } from "../lib/secrets/samples.ts";
import { NEEDS_DOCKER, startDocker } from "../servers/docker.ts";
import { NEEDS_MINIO, startMinio } from "../servers/minio.ts";
import { NEEDS_POSTGRES, startPostgres } from "../servers/postgres.ts";
import { NEEDS_REDIS, startRedis } from "../servers/redis.ts";

const NOTE = /\[Secrets are masked as \*\*\*/;
const KEY = privateKey();
const PLANTED = random(18, "planted");

/** Asserts that a result holds none of the secrets, and says that it masked something. */
function assertMasked(result, secrets: string[]) {
  for (const secret of secrets) assert.ok(!JSON.stringify(result).includes(secret), `${secret} in ${result.text}`);
  assert.match(result.text, NOTE);
  assert.equal(result.data.masked, true);
}

Deno.test("secret files are refused everywhere, and other files are searched with their secrets masked", async () => {
  await using machine = new Machine();
  const setting = `zebra ${PLANTED}\n`;
  const named = ["terraform.tfstate", "terraform.tfstate.backup", "prod.auto.tfvars.json", ".mcp.json", ".my.cnf"];
  const refused = {
    ...Object.fromEntries([...named, "prod.env.bak", "Secrets.yaml~", "kubeconfig"].map((name) => [name, setting])),
    "cluster.yaml": `kind: Config\nclusters:\n- name: ${setting}`,
    "db.yaml": `kind: Secret\ndata:\n  url: ${setting}`,
    "secrets/zebra_db.txt": PLANTED,
    "deploy": `# zebra\n${KEY}`,
  };
  const masked = {
    "compose.yaml": `services:\n  zebra:\n    environment:\n      POSTGRES_PASSWORD: ${PLANTED}\n`,
    "all.yaml": `kind: Service\n---\nkind: Secret\nstringData:\n  zebra: ${PLANTED}\n`,
    "settings.py": `ZEBRA_SECRET_KEY = "${PLANTED}"\n`,
    "src/secrets/pay.ts": `const zebra = connect("${TOKENS.shopify}", { token: await getToken() });\n`,
    "fixture.go": `var pem = \`${KEY}\` // zebra\n`,
  };
  for (const [name, text] of Object.entries({ ...refused, ...masked })) machine.write(name, text);
  const session = await machine.serve();
  const found = await session.call("code_search", { query: "zebra", limit: 50 });
  assertMasked(found, [PLANTED, TOKENS.shopify, ...bodyOf(KEY)]);
  const paths = new Set(found.data.results.map(({ path }) => path));
  assert.deepEqual(paths, new Set(Object.keys(masked).map((name) => machine.path(name))));
  assert.match(JSON.stringify(found.data), /token: await getToken\(\)/);
  assert.deepEqual((await session.data("code_search", { query: PLANTED, glob: "*.yaml" })).results, []);
  for (const path of Object.keys(refused)) await session.fails("word_count", { path }, "denied");
  await session.fails("create_pdf", { path: "terraform.tfstate" }, "denied");
});

Deno.test("notes, logs, errors and the audit trail are masked, and converted files are not", async () => {
  await using machine = new Machine();
  const indented = KEY.replace(/^/gm, "    ");
  machine.write("notes/Server.md", `# Server\n\nThe password: ask Ada.\n\n${indented}\n\nzebra ${TOKENS.github}\n`);
  const log = machine.write("app.log", `login password=sesame\n${KEY.replace(/^/gm, "12:00 app: ")}\n`);
  machine.config(`[system]\nlogs.app = "${log}"`);
  const session = await machine.serve(["--notes", "notes"]);
  const secrets = [TOKENS.github, "sesame", ...bodyOf(KEY)];
  const note = await session.call("read_note", { name: "Server" });
  assertMasked(note, secrets);
  assert.match(note.text, /The password: ask Ada\./);
  assertMasked(await session.call("recall", { query: "zebra" }), secrets);
  for (const args of [{}, { lines: 2 }, { lines: 5 }, { grep: "login" }]) {
    assertMasked(await session.call("log_tail", { name: "app", ...args }), secrets);
  }
  assert.deepEqual((await session.data("log_tail", { name: "app", grep: "password=ses" })).lines, []);
  const error = await session.fails("read_note", { name: TOKENS.stripe }, "not_found", NOTE);
  const trail = (await machine.run(["audit", "--json"])).stdout;
  assert.ok(trail.includes("read_note") && !(error + trail).includes(TOKENS.stripe));

  machine.write("keys.md", `Pay with ${TOKENS.stripe}`);
  const { output } = await session.data("create_pdf", { path: "keys.md" });
  assertMasked(await session.call("extract_pdf", { path: output }), [TOKENS.stripe]);
  await session.data("export_pdf", { path: output, output: "back.md" });
  assert.ok(readFileSync(machine.path("back.md"), "utf8").replaceAll("\\", "").includes(TOKENS.stripe));
});

Deno.test("project memory keeps a secret when its masked copy comes back", async () => {
  await using machine = new Machine();
  const session = await machine.serve();
  const [title, auto_fix] = [`Rotate ${TOKENS.stripe}`, `login ${TOKENS.github}`];
  const { id, title: shown } = await session.data("task_add", { title });
  assert.equal(shown, "Rotate ***");
  await session.data("task_update", { id, title: shown, status: "done", note: "The log shows password=***" });
  await session.fails("task_update", { id, title: "Rotate *** today" }, "invalid_input", /mask/);
  const pattern = { mistake: "make: *** [all] Error 1", correction: "Log in" };
  await session.data("learn_pattern", { ...pattern, auto_fix });
  await session.data("learn_pattern", { ...pattern, auto_fix: "login ***" });
  const printed = await machine.run(["context", "export"]);
  assert.match(printed.stderr, NOTE);
  const later = JSON.parse(printed.stdout);
  later.tasks[0].updated = later.patterns[0].last_seen = "2099-01-01T00:00:00.000Z";
  await machine.json(["context", "import", "-"], { stdin: JSON.stringify({ ...later, masked: true }) });
  const { output } = await machine.json(["context", "export", "memory.json"]);
  const { tasks, patterns } = JSON.parse(readFileSync(output, "utf8"));
  assert.deepEqual([tasks[0].title, patterns[0].auto_fix], [title, auto_fix]);
});

Deno.test("rows keep an ordinary password's word, and lose their credentials", NEEDS_POSTGRES, async () => {
  await using postgres = await startPostgres(`create table apps (image text, link text, api_key text, token_count int);
    insert into apps values ('postgres:16', 'https://example.com:8080?email=ada@example.org', 'sesame', 12345)`);
  await postgres.sql("alter role owner password 'postgres'", "postgres");
  await using machine = new Machine();
  const DATABASE_URL = `postgres://owner:postgres@127.0.0.1:${postgres.port}/app`;
  const session = await machine.serve(["--toolsets", "postgres", "--write", "postgres"], { DATABASE_URL });
  const result = await session.call("pg_query", { sql: "select * from apps" });
  assertMasked(result, ["sesame"]);
  assert.deepEqual(result.data.rows, [[
    "postgres:16",
    "https://example.com:8080?email=ada@example.org",
    "***",
    "12345",
  ]]);
  assert.doesNotMatch((await session.call("pg_query", { sql: "select image from apps" })).text, NOTE);
  assert.doesNotMatch((await session.call("pg_schema", { table: "apps" })).text, /\*\*\*/);
  await session.fails("pg_execute", { sql: "update apps set api_key = '***'" }, "invalid_input", /mask/);
  await session.fails("pg_execute", { sql: "update apps set api_key = $1", params: ["***"] }, "invalid_input", /mask/);
  assert.equal(await postgres.sql("select api_key from apps"), "sesame");
});

Deno.test("a job's data is masked, and its masked copy is not added", NEEDS_REDIS, async () => {
  await using redis = await startRedis("redis-server");
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "queues", "--write", "queues"], { REDIS_URL: redis.url() });
  const data = { smtp: { password: "sesame" }, pem: KEY, idempotency_key: PLANTED };
  const { id } = await redis.queue("mail").add("send", data);
  const job = await session.call("queue_job", { queue: "mail", id });
  assertMasked(job, ["sesame", ...bodyOf(KEY)]);
  assert.equal(job.data.data.idempotency_key, PLANTED);
  assert.doesNotMatch(JSON.stringify(await session.call("queue_jobs", { queue: "mail", state: "waiting" })), /sesame/);
  await session.fails("queue_add", { queue: "mail", name: "send", data: job.data.data }, "invalid_input", /mask/);
});

Deno.test("an object is masked in any range, and no mask replaces its secrets", NEEDS_MINIO, async () => {
  await using minio = await startMinio("media");
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "s3", "--write", "s3"], minio.env);
  const object = { bucket: "media", key: "app.yaml" };
  const content = `password: ${PLANTED}\nport: 80\n`;
  await session.data("s3_put", { ...object, content });
  assertMasked(await session.call("s3_get", { ...object, range: "12-20" }), [PLANTED.slice(2, 10)]);
  const edited = (await session.data("s3_get", object)).text.replace("80", "81");
  await session.fails("s3_put", { ...object, content: edited }, "invalid_input", /mask/);
  await session.fails("s3_put", { ...object, path: machine.write("edited.yaml", edited) }, "invalid_input", /mask/);
  await session.data("s3_get", { ...object, output: "saved.yaml" });
  assert.equal(readFileSync(join(machine.project, "saved.yaml"), "utf8"), content);
  await session.data("s3_put", { ...object, key: "notes.md", content: "***Bold***\n\n***\n\nEnd" });
  const table = { ...object, key: "users.csv" };
  await session.data("s3_put", { ...table, content: "id,password\n" + "1,sesame\n".repeat(3_000) });
  assertMasked(await session.call("s3_get", { ...table, range: "-100" }), ["sesame"]);
});

Deno.test("a container's log can be searched for a word that is also its password", NEEDS_DOCKER, async () => {
  await using machine = new Machine();
  await using docker = await startDocker();
  const script = `echo starting postgres; echo password=$POSTGRES_PASSWORD; echo sent ${TOKENS.jwt}`;
  await docker.finish("db", script, "--env=POSTGRES_PASSWORD=postgres");
  const session = await machine.serve(["--toolsets", "docker"], { DOCKER_HOST: docker.url });
  assert.deepEqual((await session.data("docker_logs", { name: "db", grep: "postgres" })).lines, ["starting postgres"]);
  assertMasked(await session.call("docker_logs", { name: "db" }), ["=postgres", TOKENS.jwt]);
});
