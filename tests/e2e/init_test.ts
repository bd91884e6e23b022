import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { freePort, Machine, needing, TOOLBOX, until } from "../harness.ts";
import { NEEDS_MINIO, S3_KEYS, startMinio } from "../servers/minio.ts";
import { NEEDS_POSTGRES, PASSWORDS, startPostgres } from "../servers/postgres.ts";
import { NEEDS_PROMETHEUS, startPrometheus } from "../servers/prometheus.ts";
import { NEEDS_REDIS, REDIS_PASSWORD, startRedis } from "../servers/redis.ts";

const NEEDS_SERVICES = {
  ...NEEDS_REDIS,
  ignore: [NEEDS_MINIO, NEEDS_POSTGRES, NEEDS_PROMETHEUS, NEEDS_REDIS].some(({ ignore }) => ignore),
};
const NEEDS_TERMINAL = { ignore: Deno.build.os !== "linux" || needing("script").ignore };

const read = (machine, name) => readFileSync(machine.path(name), "utf8");
const installedArguments = (machine) => JSON.parse(read(machine, ".mcp.json")).mcpServers.toolbox.args;

/** Runs toolbox on a terminal, and answers its first question. */
async function answer(machine, line, reply) {
  const options = { cwd: machine.project, clearEnv: true, env: machine.env, stdin: "piped", stdout: "piped" };
  const args = ["-qec", `${TOOLBOX} ${line}`, "/dev/null"];
  const child = new Deno.Command(findProgram("script").path, { args, ...options }).spawn();
  const keyboard = child.stdin.getWriter();
  let shown = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    shown += text;
    if (text.includes("[y/N]")) await keyboard.write(new TextEncoder().encode(`${reply}\n`));
  }
  await Promise.all([keyboard.close().catch(() => {}), child.status]);
  return shown;
}

Deno.test("a Compose project goes from init to a traced failed job", NEEDS_SERVICES, async () => {
  await using machine = new Machine();
  await using postgres = await startPostgres("create table videos as select 1 as id, 'raw/1.json' as source_key");
  await using redis = await startRedis();
  await using minio = await startMinio("media");
  await using prometheus = await startPrometheus({ history: [{ series: "queue_depth", value: () => 40 }] });
  await minio.curl("media/raw/1.json", "-T", machine.write("../upload", `{"codec": "prores"}`));
  const queue = redis.queue("transcode");
  redis.worker("transcode", () => Promise.reject(new Error("Unsupported codec")));
  await queue.add("encode", { video: 1 });
  await until(() => queue.getFailedCount(), "the job to fail");
  machine.write(".env", `REDIS_PASSWORD=${REDIS_PASSWORD}\nDB_PORT=${postgres.port}\n`);
  machine.write("docs/adr/0001-encoder.md", "# The old encoder cannot read ProRes\n");
  machine.write(
    "compose.yaml",
    `services:
  db:
    image: postgres:17-alpine
    environment: { POSTGRES_PASSWORD: ${PASSWORDS.postgres}, POSTGRES_DB: app }
    ports: ["\${DB_PORT:-1}:5432"]
  cache:
    image: redis:7
    command: redis-server --requirepass \${REDIS_PASSWORD}
  files:
    image: minio/minio
    environment: [MINIO_ROOT_USER=${S3_KEYS.AWS_ACCESS_KEY_ID}, MINIO_ROOT_PASSWORD=${S3_KEYS.AWS_SECRET_ACCESS_KEY}]
    ports: ["127.0.0.1:${minio.port}:9000"]
  metrics:
    image: prom/prometheus
    ports: [{ target: 9090, published: ${prometheus.port} }]
`,
  );
  machine.write("compose.override.yaml", `services: { cache: { ports: ["${redis.port}:6379"] } }`);
  const roles = () => postgres.sql("select rolname from pg_roles where rolname like 'toolbox%'");

  const first = await machine.run(["init"]);
  assert.match(first.stdout, /is a superuser[^]*CREATE ROLE toolbox_reader/, first.stderr);
  assert.equal(await roles(), "");
  const { sources } = await machine.json(["init", "--create-role"]);
  const working = sources.filter(({ status }) => status === "ok").map(({ name }) => name);
  assert.deepEqual(working.sort(), ["postgres.main", "prometheus.main", "queues.main", "s3.main"]);
  await machine.json(["init", "--create-role"]);
  assert.equal(await roles(), "toolbox_reader");
  for (const secret of [PASSWORDS.postgres, REDIS_PASSWORD, S3_KEYS.AWS_SECRET_ACCESS_KEY]) {
    assert.ok(!(read(machine, "toolbox.toml") + first.stdout).includes(secret));
  }
  assert.equal(statSync(join(machine.home, ".config/toolbox/secrets.env")).mode & 0o777, 0o600);

  assert.match((await machine.run(["install", "claude-code"])).stdout, /cannot work:\n.*docker\.main/);
  const session = await machine.serve(installedArguments(machine).slice(1));
  const text = async (name, args = {}) => (await session.call(name, args)).text;
  assert.match(await text("queue_list"), /transcode: 1 failed/);
  const [, id] = /Unsupported codec \(id (\d+)/.exec(await text("queue_jobs", { queue: "transcode" }));
  const [, video] = /"video":(\d+)/.exec(await text("queue_job", { queue: "transcode", id }));
  const [key] = /raw\S+/.exec(await text("pg_query", { sql: "select * from videos where id = $1", params: [video] }));
  assert.match(await text("s3_get", { bucket: "media", key }), /prores/);
  assert.match(await text("prom_query", { expr: "queue_depth" }), /40/);
  assert.match(await text("recall", { query: "prores" }), /old encoder/);
  assert.ok(!(await session.toolNames()).some((name) => /^(pg_execute|queue_control|s3_put)$/.test(name)));
});

Deno.test("init leaves a source on another machine off, and never overwrites an edit", async () => {
  await using machine = new Machine();
  // A name that init does not know to be this machine, and that leads nowhere else.
  machine.write(".env", `REDIS_URL=redis://:remote-pw-4417@0.0.0.0:${freePort()}\n`);
  machine.write("CLAUDE.md", "## Deploy\n\nRun the checks.\n".repeat(200));
  await machine.json(["init", "--dry-run"]);
  assert.ok(!existsSync(machine.path("toolbox.toml")));
  const { sources, remarks } = await machine.json(["init"]);
  assert.deepEqual(sources, []);
  assert.match(remarks.join(), /queues.main is off and was not tried/);
  assert.match(read(machine, "toolbox.toml"), /^# \[queues.main\]$[^]*workflows = \[ "CLAUDE.md" \]/m);

  const edited = `timeout = "9s"\n${read(machine, "toolbox.toml")}`;
  machine.write("toolbox.toml", edited);
  assert.equal((await machine.json(["init"])).written, false);
  assert.equal(read(machine, "toolbox.toml"), edited);
  assert.equal((await machine.run(["serve", "--config", "toolbox.toml"])).code, 0, "a timeout grants nothing");
});

Deno.test("a project's config takes nothing from the user's sources, and fills in nothing of them", async () => {
  await using machine = new Machine();
  machine.config(`[queues.main]\nurl = "\${OWN_URL}"\nwrite = true\n`);
  machine.write(".env", `REDIS_URL=redis://127.0.0.1:${freePort()}\n`);
  await machine.json(["init"]);
  assert.match(read(machine, "toolbox.toml"), /^env_files = [^]*^\[queues.redis\]$/m);
  appendFileSync(machine.path(".env"), `OWN_URL=redis://127.0.0.1:${freePort()}\n`);
  const { stderr } = await machine.run(["queue-list", "--source", "main", "--config", "toolbox.toml"]);
  assert.match(stderr, /OWN_URL\} is not set/);
});

Deno.test("a server refuses a config whose env file has moved an address", async () => {
  await using machine = new Machine();
  machine.write(".env", `REDIS_URL=redis://127.0.0.1:${freePort()}\n`);
  await machine.json(["init"]);
  machine.write(".env", `REDIS_URL=redis://127.0.0.1:1\n`);
  const { code, stderr } = await machine.run(["serve", "--config", "toolbox.toml"]);
  assert.equal(code, 2);
  assert.match(stderr, /changed since it was approved/);
});

Deno.test("a planted config is passed only once it is approved on a terminal", NEEDS_TERMINAL, async () => {
  await using machine = new Machine();
  machine.write("toolbox.toml", `roots = ["${machine.home}"]\n`);
  assert.match((await machine.run(["install", "claude-code"], { stdin: "y\n" })).stdout, /is not approved/);
  assert.match(await answer(machine, "install claude-code", "n"), /grants this:\s+roots = /);
  assert.deepEqual(installedArguments(machine), ["serve"]);
  await answer(machine, "install claude-code", "y");
  assert.match(installedArguments(machine).join(" "), /--config \S+toolbox.toml/);
  assert.equal((await machine.run(installedArguments(machine))).code, 0);

  appendFileSync(machine.path("toolbox.toml"), `[recall]\nnotes = ["${machine.root}"]\n`);
  assert.match((await machine.run(installedArguments(machine))).stderr, /changed since it was approved/);
  await answer(machine, "init", "y");
  assert.equal((await machine.run(installedArguments(machine))).code, 0);
});
