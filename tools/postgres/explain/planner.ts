import { ToolError } from "#base/errors.ts";
import type { Connection, Statement } from "#clients/postgres/connection.ts";
import { checkRead } from "#clients/postgres/guard/read.ts";
import { objectsIn, parseStatement } from "#clients/postgres/guard/parser.ts";
import { inSavepoint } from "../catalog.ts";
import { MAX_PARAMS } from "../statement.ts";
import type { PlanNode } from "./steps.ts";

/** What EXPLAIN gives. */
export interface Plan {
  Plan: PlanNode;
  "Execution Time"?: number;
}

/** Asks the server for the plans of one statement. */
export class Planner {
  /** `unknowns` counts the placeholders, such as $1, that have no value. */
  private constructor(private connection: Connection, private statement: Statement, private unknowns: number) {}

  /** Checks that planning the statement, or with `analyze` running it, changes nothing. */
  static async of(statement: Statement, connection: Connection, analyze: boolean): Promise<Planner> {
    const sql = `EXPLAIN (ANALYZE ${analyze}) ${statement.sql}`;
    await checkRead({ ...statement, sql }, connection);
    const places = statement.params?.length ? [] : objectsIn(await parseStatement(sql));
    const unknowns = places.reduce((most, { ParamRef }) => Math.max(most, ParamRef?.number ?? 0), 0);
    if (unknowns > MAX_PARAMS) {
      throw new ToolError("invalid_input", `The statement has $${unknowns}`, "Number its parameters from $1 upwards");
    }
    if (unknowns > 0 && analyze) {
      const remedy = `Give "params", or leave "analyze" out for the plan that suits any values`;
      throw new ToolError("invalid_input", "A statement cannot be run while $1 has no value", remedy);
    }
    return new Planner(connection, statement, unknowns);
  }

  /** Whether this is the generic plan, which does not depend on the parameters' values. */
  get isGeneric(): boolean {
    return this.unknowns > 0;
  }

  /** The plan, with these options of EXPLAIN. */
  async plan(...options: ("ANALYZE" | "VERBOSE")[]): Promise<Plan> {
    const explain = `EXPLAIN (${["FORMAT JSON", ...options].join(", ")})`;
    if (!this.isGeneric) return this.#run({ ...this.statement, sql: `${explain} ${this.statement.sql}` });
    // EXPLAIN (GENERIC_PLAN) does this from Postgres 16 on. Pruning would drop every partition, since each value is NULL.
    const { connection } = this;
    const name = `toolbox_${crypto.randomUUID().replaceAll("-", "")}`;
    await connection.script("SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_partition_pruning = off");
    await connection.run({ sql: `PREPARE ${name} AS ${this.statement.sql}` });
    try {
      const nulls = Array(this.unknowns).fill("NULL").join(", ");
      return await inSavepoint(connection, () => this.#run({ sql: `${explain} EXECUTE ${name}(${nulls})` }));
    } finally {
      // It outlives the transaction, and behind a pooler the session is not ours.
      await connection.script(`DEALLOCATE ${name}`);
    }
  }

  async #run(statement: Statement): Promise<Plan> {
    return JSON.parse((await this.connection.run(statement)).rows[0][0]!)[0];
  }
}
