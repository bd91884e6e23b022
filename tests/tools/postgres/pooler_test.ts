import assert from "node:assert/strict";
import * as fc from "fast-check";
import pg from "pg";
import { searchPathOption, settingsIn } from "#clients/postgres/options.ts";
import { Machine, until } from "../../harness.ts";
import { NEEDS_PGBOUNCER, startPgBouncer } from "../../servers/pgbouncer.ts";
import { PASSWORDS, startPostgres } from "../../servers/postgres.ts";

const SCHEMA = `
  create table items as select 'public' as place;
  create schema "My Shop";
  create table "My Shop".items as select 'shop' as place;
  create function take_lock(fail int) returns int language sql as 'select pg_advisory_lock(7); select 1 / (1 - fail)'`;
const PRISMA = "?schema=My%20Shop&pgbouncer=true&connection_limit=1";
const PLACE = { sql: "select place from items" };

Deno.test("behind PgBouncer in transaction mode", NEEDS_PGBOUNCER, async (t) => {
  await using postgres = await startPostgres(SCHEMA);
  await using pooler = await startPgBouncer(postgres);
  await using machine = new Machine();
  const serve = (url) => machine.serve(["--toolsets", "postgres", "--write", "postgres"], { DATABASE_URL: url });
  const run = (url, ...args) => machine.run(args, { env: { DATABASE_URL: url } });
  const [plain, prisma] = [await serve(pooler.url("owner")), await serve(pooler.url("owner") + PRISMA)];
  const application = new pg.Client(pooler.url("owner"));
  await application.connect();
  await using _ = { [Symbol.asyncDispose]: () => application.end() };
  const locks = () => postgres.sql("select string_agg(objid::text, ',') from pg_locks where locktype = 'advisory'");

  await t.step("Prisma's URL reads and writes its schema, as it does with no pooler", async () => {
    assert.deepEqual((await prisma.data("pg_query", PLACE)).rows, [["shop"]]);
    assert.deepEqual((await plain.data("pg_query", PLACE)).rows, [["public"]]);
    assert.equal((await prisma.data("pg_schema", { table: "items" })).name, "items");
    await prisma.data("pg_execute", { sql: "create table made ()" });
    assert.equal(await postgres.sql("select schemaname from pg_tables where tablename = 'made'"), "My Shop");
    for (const url of [postgres.url("owner") + PRISMA, `${pooler.url("owner")}?schema=My%20Shop`]) {
      assert.match((await run(url, "pg-query", PLACE.sql)).stdout, /shop/);
    }
  });

  await t.step("another client's session is as it was after every tool", async () => {
    await application.query("set work_mem = '13MB'; prepare mine as select 1; select pg_advisory_lock(5)");
    const state = async () =>
      (await application.query(`select pg_backend_pid(), current_setting('work_mem') as memory,
        current_setting('search_path') as path, current_setting('statement_timeout') as timeout,
        array(select name from pg_prepared_statements) as prepared`)).rows;
    const before = await state();
    for (const session of [plain, prisma]) {
      await session.data("pg_query", { sql: "select set_config('work_mem', '1MB', false)" });
      await session.data("pg_explain", { ...PLACE, analyze: true });
      await session.data("pg_health");
      await session.data("pg_execute", { sql: "update items set place = place" });
      await session.fails("pg_query", { sql: "select 1 / 0" }, "invalid_input");
      await session.fails("pg_execute", { sql: "set work_mem = '1MB'" }, "invalid_input");
    }
    assert.equal((await run(pooler.url("owner"), "pg-query", "select 1")).code, 0);
    assert.deepEqual(await state(), before);
    assert.equal(await locks(), "5");
    await application.query("discard all");
  });

  await t.step("what would stay in the shared session is refused", async () => {
    for (const sql of ["select pg_advisory_lock(1)", "select pg_advisory_unlock_all()", "select setseed(0)"]) {
      await plain.fails("pg_query", { sql }, "denied", /pooler/);
    }
    const changes = ["discard all", "prepare p as select 1", "create temp table t ()", "listen news", "commit"];
    for (const sql of [...changes, "select set_config('work_mem', '1MB', false)"]) {
      await plain.fails("pg_execute", { sql }, "denied", /pooler/);
    }
    await plain.data("pg_execute", { sql: "select set_config('work_mem', '1MB', true), pg_advisory_xact_lock(1)" });
  });

  await t.step("a lock that a function takes is freed, even when the statement fails", async () => {
    await plain.data("pg_query", { sql: "select take_lock(0)" });
    await until(async () => await locks() === "", "the lock to be freed", 10);
    await plain.fails("pg_execute", { sql: "select take_lock(1)" }, "invalid_input", /division by zero/);
    await until(async () => await locks() === "", "the lock to be freed", 10);
  });

  await t.step("a statement that takes no transaction runs only where it needs no setting", async () => {
    await plain.data("pg_execute", { sql: "create index concurrently by_place on items (place)" });
    await prisma.fails("pg_execute", { sql: "drop index concurrently by_place" }, "invalid_input", /schema/);
    assert.equal(await postgres.sql("select to_regclass('by_place')"), "by_place");
  });

  await t.step("the URL's options hold, also where the pooler ignores them", async () => {
    await using ignoring = await startPgBouncer(postgres, "ignore_startup_parameters = options");
    const options = encodeURIComponent("-c statement_timeout=9s --default-transaction-read-only=on");
    for (const server of [pooler, ignoring]) {
      const session = await serve(`${server.url("owner")}?schema=My%20Shop&options=${options}`);
      const sql = "select place, current_setting('statement_timeout') from items";
      assert.deepEqual((await session.data("pg_query", { sql })).rows, [["shop", "9s"]]);
      await session.fails("pg_execute", { sql: "delete from items" }, "denied", /read-only/);
    }
  });

  await t.step("a cancel reaches the server, and the next call works", async () => {
    const sleeping = () => postgres.sql("select count(*) from pg_stat_activity where wait_event = 'PgSleep'");
    const cancel = new AbortController();
    const call = plain.call("pg_query", { sql: "select pg_sleep(600)" }, { signal: cancel.signal }).catch(() => {});
    await until(async () => await sleeping() === "1");
    cancel.abort();
    await call;
    await until(async () => await sleeping() === "0", "the query to stop", 30);
    assert.deepEqual((await plain.data("pg_query", PLACE)).rows, [["public"]]);
  });

  await t.step("the pooler's own errors come with their own remedies", async () => {
    const url = pooler.url("owner");
    const failures = [
      [url.replace(PASSWORDS.owner, "wrong-pw-0000"), /authentication failed.*password/],
      [url.replace(/app$/, "nothing"), /no such database.*name of the database/],
      [url.replace(/app$/, "by_statement"), /statement pooling.*transaction or session mode/],
      [pooler.url("postgres"), /is a superuser/],
    ];
    for (const [address, message] of failures) {
      assert.match((await run(address, "pg-query", "select 1")).stderr, message);
    }
  });
});

Deno.test("a schema of any name comes back whole from the options", async () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'a \t"\\=-c,') }), (schema) => {
    const settings = settingsIn(`-cwork_mem=1MB ${searchPathOption(schema)} --lock-timeout=1`);
    assert.deepEqual(Object.fromEntries(settings), {
      work_mem: "1MB",
      search_path: pg.escapeIdentifier(schema),
      lock_timeout: "1",
    });
  });
  await fc.assert(property, { seed: 6 });
});
