import assert from "node:assert/strict";
import { parseExactJson } from "#base/json.ts";
import { Machine } from "../../harness.ts";
import { NEEDS_POSTGRES, startPostgres } from "../../servers/postgres.ts";

Deno.test("a number keeps every digit", () => {
  const json = "[12345678901234.5678, 9007199254740993, 1e400, 0.1, 2.50, -1.5E-7, 0.0, 0.30000000000000004]";
  const values = ["12345678901234.5678", "9007199254740993", "1e400", 0.1, 2.5, -1.5e-7, 0, 0.30000000000000004];
  assert.deepEqual(parseExactJson(json), values);
});

Deno.test("a parameter that is first tested for null filters a column of any type", NEEDS_POSTGRES, async () => {
  await using postgres = await startPostgres(
    "create table t (n int, day date); insert into t values (1, '2031-01-01'), (2, '2031-01-02')",
  );
  await using machine = new Machine();
  machine.config(`
    [tools.find]
    description = "Rows"
    params = { n = { type = "integer", required = false }, day = { required = false } }
    sql.statement = "select n from t where (:n is null or n = :n) and (:day IS NULL or day = :day) order by n"`);
  const session = await machine.serve([], { DATABASE_URL: postgres.url() });
  const found = async (args) => (await session.data("find", args)).rows.flat();
  assert.deepEqual([await found({}), await found({ n: 2 }), await found({ day: "2031-01-01" })], [["1", "2"], ["2"], [
    "1",
  ]]);
});
