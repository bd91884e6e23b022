import * as z from "zod";

/** The arguments of every tool that takes SQL. */
export const statement = {
  sql: z.string().trim().min(1).max(1_000_000),
  params: z.array(z.unknown()).max(65_535).optional().describe("Values for $1, $2…"),
};
