import assert from "node:assert/strict";
import { Machine, until } from "../../harness.ts";
import { NEEDS_HYPOPG, startPostgres } from "../../servers/postgres.ts";

const SCHEMA = `
  create table docs (id int, tenant text); insert into docs values (1, 'a'), (2, 'b');
  alter table docs enable row level security;
  create policy own on docs using (tenant = current_setting('app.tenant', true));
  create function count_docs() returns bigint language plpgsql as 'begin return (select count(*) from docs); end';
  create table orders (id int primary key, email varchar(80), "Day" date, paid bool);
  insert into orders select n, 'u' || n || '@example.org', date '2020-01-01' + n % 900, n % 2 = 0
    from generate_series(1, 30000) n;
  create table events (day date, n int) partition by range (day);
  create table events_old partition of events for values from (minvalue) to ('2021-01-01');
  create table events_new partition of events default;
  insert into events select "Day", id from orders; analyze`;
const CONFIG = "max_prepared_transactions = 2\nshared_preload_libraries = 'pg_stat_statements'\n";

Deno.test("row security, advice, and the health of sequences and slots", NEEDS_HYPOPG, async (t) => {
  await using machine = new Machine();
  await using postgres = await startPostgres(SCHEMA, { config: CONFIG });
  const env = { DATABASE_URL: postgres.url() };
  const session = await machine.serve(["--toolsets", "postgres"], env);
  const text = async (name, args = {}) => (await session.call(name, args)).text;
  const health = async (topic) => (await session.data("pg_health", { topic })).topics[0];
  const advice = async (sql) => (await session.data("pg_explain", { sql })).indexes;
  const asRoot = (sql) => postgres.sql(sql, "postgres");

  await t.step("a result that row security may have cut says so, and no other does", async () => {
    for (const sql of ["select count(*) from docs", "select count_docs()"]) {
      assert.match(await text("pg_query", { sql }), /^\[Row security on docs may hide rows.*\n1 row\ncount\w*\n0$/);
    }
    assert.doesNotMatch(await text("pg_query", { sql: "select count(*) from orders" }), /Row security/);
    const owner = await machine.serve(["--toolsets", "postgres"], { DATABASE_URL: postgres.url("owner") });
    const { rows, row_security } = await owner.data("pg_query", { sql: "select count(*) from docs" });
    assert.deepEqual([rows, row_security], [[["2"]], undefined]);
  });

  await t.step("pg_schema shows policies, partitions and functions", async () => {
    assert.match(await text("pg_schema", { table: "docs" }), /Policies:\n {2}own: ALL to public using \(tenant = /);
    const events = await text("pg_schema", { table: "events" });
    assert.match(events, /^events \(partitioned table, about 30000 rows[^]*events_new: DEFAULT[^]*TO \('2021-01-01'\)/);
    assert.match(await text("pg_schema", { table: "events_new" }), /PARTITION OF events DEFAULT/);
    assert.match(await text("pg_schema"), /^3 tables and views, and 1 function /);
    assert.equal(await text("pg_schema", { function: "*" }), "count_docs() → bigint");
    assert.match(await text("pg_schema", { function: "COUNT_DOCS()" }), /return \(select count/);
    await session.fails("pg_schema", { function: "count_doc" }, "not_found", /Did you mean "count_docs"/);
  });

  await t.step("a statement with $1 gets the plan for any values", async () => {
    const { generic, steps } = await session.data("pg_explain", { sql: "select * from orders where id = $1" });
    assert.deepEqual([generic, steps[0].conditions], [true, ["Index Cond: (id = $1)"]]);
    assert.match(await text("pg_explain", { sql: "select * from events where day = $1" }), /events_old[^]*events_new/);
    await session.fails("pg_explain", { sql: "select $1::int", analyze: true }, "invalid_input", /Give "params"/);
  });

  await t.step("without HypoPG, a selective filter gets an index that is marked as not checked", async () => {
    const sql = `select * from orders where "Day" > '2022-06-01' and lower(email) = $1`;
    assert.deepEqual(await advice(sql), [{ statement: `CREATE INDEX ON orders (lower("email"), "Day")` }]);
    assert.match(await text("pg_explain", { sql }), /^Try: CREATE INDEX .*not checked/m);
    assert.deepEqual(await advice("select * from events where n = 5"), [{ statement: `CREATE INDEX ON events ("n")` }]);
    assert.deepEqual(await advice("select * from orders where id > 5"), []);
  });

  await t.step(
    "with HypoPG, only an index that the planner would use is advised, and none is left behind",
    async () => {
      await asRoot("create extension hypopg");
      const sql = "select * from orders where email = $1";
      const { cost, indexes: [best] } = await session.data("pg_explain", { sql });
      assert.ok(best.cost < cost / 10);
      assert.deepEqual(await advice(`select * from orders where "Day" > '2019-01-01'`), []);
      assert.match((await advice(`select * from orders order by "Day" desc limit 3`))[0].statement, /\("Day"\)$/);
      const left = "select (select count(*) from hypopg()), (select count(*) from pg_prepared_statements)";
      assert.deepEqual((await session.data("pg_query", { sql: left })).rows, [["0", "0"]]);
      await postgres.sql(best.statement);
      assert.match((await session.data("pg_explain", { sql })).costliest.name, /^Index Scan/);
    },
  );

  await t.step("a session that waits behind a prepared transaction is found", async () => {
    await postgres.sql("begin; update docs set id = 3; prepare transaction 'left_over'");
    const waiter = postgres.sql("update docs set id = 4");
    const { rows } = await until(async () => (await health("locks")).ok === false && health("locks"));
    assert.deepEqual([rows[0].its_state, rows[0].its_last_query], [
      "prepared transaction",
      "ROLLBACK PREPARED 'left_over' would end it",
    ]);
    assert.equal((await machine.run(["pg-health", "locks", "--check"], { env })).code, 3);
    await postgres.sql("rollback prepared 'left_over'");
    await waiter;
  });

  await t.step("the slowest statements come from pg_stat_statements, with no password", async () => {
    assert.match((await health("slow")).summary, /^not checked; .* needs CREATE EXTENSION/);
    await asRoot("create extension pg_stat_statements; select pg_stat_statements_reset()");
    await asRoot("create role other password 'hunter-two'");
    await postgres.sql("select pg_sleep(1)");
    const { rows } = await health("slow");
    assert.ok(rows.find(({ query }) => query === "select pg_sleep($1)").total_ms >= 1000);
    assert.ok(rows.every(({ total_ms }, index) => index === 0 || total_ms <= rows[index - 1].total_ms));
    assert.doesNotMatch(JSON.stringify(rows), /hunter/);
  });

  await t.step("a sequence ends at its own bound or at its column's", async () => {
    assert.equal((await health("sequences")).ok, true);
    await postgres.sql(`
      create table near (id serial); select setval('near_id_seq', 2147483600);
      create sequence wide; create table narrow (id smallint default nextval('wide')); select setval('wide', 30000);
      create sequence down increment -1 minvalue -100; select setval('down', -95);
      create sequence round maxvalue 10 cycle; select setval('round', 10);
      create table roomy (id bigserial); select setval('roomy_id_seq', 2147483600)`);
    const { ok, rows } = await health("sequences");
    assert.deepEqual([ok, ...rows.map(({ sequence, column, values_left }) => [sequence, column, values_left])], [
      false,
      ["near_id_seq", "near.id", "47"],
      ["down", null, "5"],
      ["wide", "narrow.id", "2767"],
    ]);
  });

  await t.step("an idle slot needs attention", async () => {
    assert.equal((await health("replication")).ok, true);
    await asRoot("select pg_create_physical_replication_slot('gone', true)");
    const { ok, rows } = await health("replication");
    assert.deepEqual([ok, rows[0].slot, rows[0].retained_bytes > 0], [false, "gone", true]);
  });

  await t.step("an index is a duplicate only if another does all that it does", async () => {
    await postgres.sql(`
      create table t (a int primary key, b text, c int);
      create index same on t (a); create index b_c on t (b, c); create index b_only on t (b);
      create index b_pattern on t (b text_pattern_ops); create index b_some on t (b) where c > 0;
      create unique index c_unique on t (c); create index c_b on t (c, b)`);
    const found = (await health("indexes")).rows.filter(({ problem }) => problem !== "unused");
    assert.deepEqual(found.map(({ index, problem }) => `${index}: ${problem}`).sort(), [
      "b_only: covered by b_c",
      "same: duplicate of t_pkey",
    ]);
  });
});
