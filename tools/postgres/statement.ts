import * as z from "zod";

/** The most parameters that the protocol can carry. */
export const MAX_PARAMS = 65_535;

/** The arguments of every tool that takes SQL. */
export const statement = {
  sql: z.string().trim().min(1).max(1_000_000),
  params: z.array(z.unknown()).max(MAX_PARAMS).optional().describe("Values for $1, $2…"),
};
