import assert from "node:assert/strict";
import pg from "pg";
import { Machine, until } from "../../harness.ts";
import { makeCertificates } from "../../servers/certificates.ts";
import { tryOutages } from "../../servers/outages.ts";
import { NEEDS_POSTGRES, PASSWORDS, startPostgres } from "../../servers/postgres.ts";
import { HAS_IPV6, Proxy } from "../../servers/proxy.ts";

const SCHEMA = `
  create type mood as enum ('queued', 'done');
  create table "Users" (id int generated always as identity primary key, email text unique);
  create table videos (id serial primary key, owner int references "Users", state mood not null default 'queued', n int);
  create index videos_state on videos (state) where n > 0;
  comment on table videos is 'Uploads'; comment on column videos.n is 'Frames';
  create schema old; create table old.videos (id int); create view recent as select id from videos;
  insert into videos (n) select generate_series(1, 50000); analyze`;

Deno.test("schema, plans and health", NEEDS_POSTGRES, async (t) => {
  await using machine = new Machine();
  const tls = await makeCertificates(machine.path("tls"));
  await using postgres = await startPostgres(SCHEMA, { tls });
  const env = { DATABASE_URL: postgres.url() };
  const session = await machine.serve(["--toolsets", "postgres"], env);
  const text = async (name, args = {}) => (await session.call(name, args)).text;

  await t.step("pg_schema lists tables, and shows one's keys, indexes, enums and comments", async () => {
    assert.match(
      await text("pg_schema"),
      /^4 tables[^]*videos \(about 50000 rows.* -- Uploads\n {2}id, owner → "Users"[^]*old\.videos/,
    );
    const videos = await text("pg_schema", { table: "VIDEOS" });
    const facts = [
      /state mood \(queued \| done\) not null default 'queued'/,
      /n integer -- Frames/,
      /PRIMARY KEY \(id\)/,
    ];
    for (const fact of [...facts, /REFERENCES "Users"\(id\)/, /videos_state: btree \(state\) WHERE n > 0/]) {
      assert.match(videos, fact);
    }
    assert.match(await text("pg_schema", { table: "users" }), /not null identity[^]*Referenced by:\n {2}videos/);
    assert.doesNotMatch(await text("pg_schema", { table: "users" }), /Indexes/);
    await postgres.sql("create table fresh as select generate_series(1, 7)");
    await until(async () => /^fresh \(about 7 rows/.test(await text("pg_schema", { table: "fresh" })), "a count");
    await postgres.sql("drop table fresh");
    assert.match(await text("pg_schema", { table: "recent" }), /\(view\)[^]*FROM videos/);
    await session.fails("pg_schema", { table: "vidoes'; --" }, "not_found", /videos/);
  });

  await t.step("pg_explain points at the costly step, and changes nothing", async () => {
    const sql = `select * from videos v left join "Users" u on u.id = v.owner where n + 0 = $1 order by v.id`;
    for (const analyze of [false, true]) {
      const { costliest } = await session.data("pg_explain", { sql, params: [7], analyze });
      assert.equal(costliest.name, "Seq Scan on videos v");
      assert.match(costliest.advice[0], /an index/);
    }
    const owner = await machine.serve(["--toolsets", "postgres"], { DATABASE_URL: postgres.url("owner") });
    assert.match((await owner.call("pg_explain", { sql: "EXPLAIN delete from videos" })).text, /Delete on videos/);
    await owner.fails("pg_explain", { sql: "delete from videos", analyze: true }, "denied");
    await owner.call("pg_explain", { sql: "create table made as select 1", analyze: true });
    assert.equal(await postgres.sql("select count(*), to_regclass('made') from videos"), "50000|");
  });

  await t.step("pg_health finds a lock's holder, dead rows and an unused index", async () => {
    assert.equal((await session.data("pg_health")).ok, true);
    await postgres.sql("delete from videos where n > 20000");
    const holder = new pg.Client(postgres.url("owner"));
    await holder.connect();
    await holder.query("begin; lock videos");
    const waiter = postgres.sql("select count(*) from videos");
    const report = await until(async () => {
      const report = await text("pg_health");
      return /locks: ATTENTION/.test(report) && /bloat: ATTENTION/.test(report) && report;
    });
    assert.match(
      report,
      new RegExp(`select count.*${holder.processID} \\| idle in transaction \\| begin; lock videos`),
    );
    for (const fact of [/videos .* 30000/, /videos_state/, /connections: \d+ of 100/]) assert.match(report, fact);
    assert.equal((await machine.run(["pg-health", "locks", "--check"], { env })).code, 3);
    await holder.end();
    await waiter;
  });

  await t.step(
    "a source is reached over TLS with a private authority, IPv6, a socket or the DB_ variables",
    async () => {
      await using proxy = new Proxy(postgres.port, { ipv6: HAS_IPV6 });
      const toml = `[postgres.main]
      [postgres.far]
      url = "${postgres.url("reader", proxy.address)}"
      ca = "${tls.ca}"
      [postgres.unknown]
      url = "${postgres.url()}?sslmode=verify-full"
      [postgres.near]
      url = "postgres://reader@/app?host=${postgres.folder}&port=${postgres.port}"`;
      const parts = {
        DB_HOST: "127.0.0.1",
        DB_PORT: `${postgres.port}`,
        DB_USER: "reader",
        DB_PASSWORD: PASSWORDS.reader,
        DB_NAME: "app",
      };
      const several = await machine.serve(["--config", machine.write("toolbox.toml", toml)], parts);
      const sql = "select ssl from pg_stat_ssl where pid = pg_backend_pid()";
      for (const [source, ssl] of [["main", "t"], ["far", "t"], ["near", "f"]]) {
        assert.deepEqual((await several.data("pg_query", { source, sql })).rows, [[ssl]], source);
      }
      await several.fails("pg_query", { source: "unknown", sql }, "unavailable", /certificate/);
    },
  );

  await t.step("trouble is reported with the address, and passes", () => {
    const wrongEnv = { DATABASE_URL: env.DATABASE_URL.replace(PASSWORDS.reader, "wrong-pw-3d81") };
    return tryOutages({
      machine,
      server: postgres,
      toolset: "postgres",
      call: ["pg_query", { sql: "select 1" }],
      env,
      wrongEnv,
    });
  });
});
