import assert from "node:assert/strict";
import { Machine, until } from "../../harness.ts";
import { NEEDS_POSTGRES, PASSWORDS, startPostgres } from "../../servers/postgres.ts";

const SCHEMA = `
  create table items (id serial primary key, name text not null unique);
  insert into items (name) values ('one'), ('two'), ('drop table items');
  create function wipe() returns void language sql as 'delete from items'`;

Deno.test("queries and changes", NEEDS_POSTGRES, async (t) => {
  await using postgres = await startPostgres(SCHEMA);
  await using machine = new Machine();
  // The owner could write, so only the engine stands in the way.
  const session = await machine.serve(["--toolsets", "postgres"], { DATABASE_URL: postgres.url("owner") });
  const query = (sql, more = {}) => session.data("pg_query", { sql, ...more });

  await t.step("values and twin column names come back as Postgres writes them", async () => {
    const sql = `select 9007199254740993 as a, 0.10000000000000000001 as a, null as b, 'NULL' as c,
      timestamptz '2025-03-14 09:26:53.589793+00' as d, '{"n": 12345678901234567890}'::jsonb as e, E'x\\ny' as f`;
    const { data, text } = await session.call("pg_query", { sql });
    assert.deepEqual(data.columns, ["a", "a", "b", "c", "d", "e", "f"]);
    assert.equal(data.rows[0].join("|"), await postgres.sql(sql));
    assert.equal(data.rows[0][2], null);
    assert.match(
      text,
      /^9007199254740993 \| 0\.10000000000000000001 \| NULL \| "NULL" \| .*\.589793\+00 \| .* \| "x\\ny"$/m,
    );
  });

  await t.step("over MCP, rows have no box, and a cell cannot pass for two", async () => {
    const { text } = await session.call("pg_query", { sql: "values (5, 'a | b'), (120, ''), (7, null);" });
    assert.deepEqual(text.split("\n"), ["3 rows", "column1 | column2", `5 | "a | b"`, `120 | ""`, "7 | NULL"]);
  });

  await t.step("in a shell, a result is a box-drawing table under a count", async () => {
    const env = { DATABASE_URL: postgres.url("owner") };
    const { stdout } = await machine.run(["pg-query", "values (5, '日本'), (120, 'é');"], { env });
    assert.deepEqual(stdout.trimEnd().split("\n"), [
      "2 rows",
      "┌─────────┬─────────┐",
      "│ column1 │ column2 │",
      "├─────────┼─────────┤",
      "│       5 │ 日本    │",
      "│     120 │ é       │",
      "└─────────┴─────────┘",
    ]);
  });

  await t.step("no way of writing changes anything", async () => {
    const attempts = [
      ["COMMIT; DELETE FROM items", "invalid_input"],
      ["select 1; commit; delete from items", "invalid_input"],
      ["show all; commit; delete from items", "invalid_input"],
      ["with gone as (delete from items returning *) select * from gone", "denied"],
      ["/* why not */ DELETE FROM items", "denied"],
      ["select wipe()", "denied"],
      ["select nextval('items_id_seq')", "denied"],
      ["select * into copied from items", "denied"],
      ["explain analyze delete from items", "denied"],
      ["do $$ begin commit; delete from items; end $$", "denied"],
      ["select set_config('transaction_read_only', 'off', true), wipe()", "denied"],
      ["explain analyze create table copied as select 1", "denied"],
    ];
    for (const [sql, code] of attempts) await session.fails("pg_query", { sql }, code);
    const state = "select count(*), to_regclass('copied'), (select last_value from items_id_seq) from items";
    assert.equal(await postgres.sql(state), "3||3");
    assert.ok(!(await session.toolNames()).includes("pg_execute"));
  });

  await t.step("a read may mention drop, take parameters, or be a SHOW", async () => {
    assert.deepEqual((await query("select id from items where name = 'drop table items'")).rows, [["3"]]);
    const params = ["'; --", [1, 2], { a: 1 }, null];
    const { rows } = await query("select $1::text, $2::int[], $3::jsonb, $4::int", { params });
    assert.deepEqual(rows, [["'; --", "{1,2}", '{"a": 1}', null]]);
    assert.deepEqual((await query("SHOW transaction_read_only")).rows, [["on"]]);
  });

  await t.step("a call leaves no setting or lock behind", async () => {
    await query("select pg_advisory_lock(1), set_config('search_path', 'nowhere', false)");
    assert.deepEqual((await query("select count(*) from items")).rows, [["3"]]);
    assert.equal(await postgres.sql("select pg_try_advisory_lock(1)"), "t");
  });

  await t.step("the server makes only the rows that are asked for", async () => {
    // The row after the one that proves there are more would divide by zero.
    const sql = "select n, 1 / (7 - n) from (select generate_series(1, 50000000) n) numbers";
    const { data, text } = await session.call("pg_query", { sql, limit: 2, offset: 3 });
    assert.deepEqual([data.rows.map(([n]) => n), data.truncated], [["4", "5"], true]);
    assert.match(text, /^Rows 4 to 5, and there are more[^]*offset=5\]$/);
  });

  await t.step("wide rows are paged, and an endless value is refused", async () => {
    const { data, text } = await session.call("pg_query", {
      sql: "select repeat('x', 910) from generate_series(1, 22)",
    });
    assert.ok(text.length <= 20_000 && data.next_offset === data.rows.length && data.rows.length > 10);
    assert.equal(data.truncated, true);
    const large = await query("select repeat('x', 3000000) from generate_series(1, 100)");
    assert.deepEqual([large.rows.length, large.truncated], [1, true]);
    await session.fails("pg_query", { sql: "select repeat('x', 20000000)" }, "too_large", /16 MB/);
  });

  await t.step("an error keeps the server's words and its hint", async () => {
    await session.fails("pg_query", { sql: "select nam from items" }, "not_found", /"nam" does not.*"items\.name"/);
    await session.fails("pg_query", { sql: "select * from item" }, "not_found", /pg_schema/);
    await session.fails("pg_query", { sql: "selct 1" }, "invalid_input", /syntax error at or near "selct"/);
    await session.fails("pg_query", { sql: "select $1::int" }, "invalid_input", /params/);
    await session.fails("pg_query", { sql: "select 1 where 1 = ?", params: [1] }, "invalid_input", /Write \$1/);
    await session.fails("pg_query", { sql: "select '\0'" }, "invalid_input", /NUL/);
  });

  await t.step("a cancel stops the query on the server", async () => {
    const sleeping = () => postgres.sql("select count(*) from pg_stat_activity where wait_event = 'PgSleep'");
    const cancel = new AbortController();
    const call = session.call("pg_query", { sql: "select pg_sleep(600)" }, { signal: cancel.signal }).catch(() => {});
    await until(async () => await sleeping() === "1");
    cancel.abort();
    await call;
    await until(async () => await sleeping() === "0", "the query to stop", 30);
  });

  await t.step("a superuser is refused, and the SQL in the message makes a login that works", async () => {
    const env = { DATABASE_URL: postgres.url("postgres") };
    const { code, stderr } = await machine.run(["pg-query", "select 1"], { env });
    assert.equal(code, 1);
    assert.ok(!stderr.includes(PASSWORDS.postgres));
    await postgres.sql(/CREATE ROLE.*/.exec(stderr)![0].replace("…", "made-pw-1234"), "postgres");
    const parts = { DB_HOST: "localhost", DB_PORT: `${postgres.port}`, DB_NAME: "app", DB_USER: "toolbox_reader" };
    const made = { env: { ...parts, DB_PASSWORD: "made-pw-1234" } };
    assert.deepEqual((await machine.json(["pg-query", "select", "count(*)", "from", "items"], made)).rows, [["3"]]);

    await postgres.sql("grant postgres to toolbox_reader", "postgres");
    assert.match((await machine.run(["pg-query", "select 1"], made)).stderr, /can act as/);
    const config = machine.write("allow.toml", "[postgres.main]\nallow_superuser = true");
    assert.deepEqual((await machine.json(["--config", config, "pg-query", "select 1"], { env })).rows, [["1"]]);
  });

  await t.step("pg_execute commits one statement, or changes nothing", async () => {
    const writer = await machine.serve(["--toolsets", "postgres", "--write", "postgres"], {
      DATABASE_URL: postgres.url("owner"),
    });
    const insert = { sql: "insert into items (name) values ($1) returning name", params: ["four"] };
    assert.match((await writer.call("pg_execute", insert)).text, /^Committed INSERT: 1 row\n[^]*four/);
    await writer.fails("pg_execute", insert, "invalid_input", /\(four\) already exists. Nothing was changed/);
    await writer.fails("pg_execute", { sql: "begin" }, "invalid_input", /transaction of its own/);
    await writer.fails("pg_execute", { sql: "delete from items returning repeat('x', 9000000)" }, "too_large");
    await writer.fails("pg_query", { sql: "select wipe()" }, "denied");
    await writer.data("pg_execute", { sql: "create index concurrently by_length on items (length(name))" });
    assert.equal(await postgres.sql("select count(*), to_regclass('by_length') from items"), "4|by_length");
  });
});
