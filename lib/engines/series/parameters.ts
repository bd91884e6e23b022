import * as z from "zod";
import { moment, offset, optionalOutput } from "#sdk/parameters.ts";

/** The arguments of a query for series, besides its expression. */
export const queryParameters = {
  start: moment,
  end: z.string().optional(),
  step: z.string().optional(),
  limit: z.int().min(1).max(1_000).optional(),
  offset,
  ...optionalOutput("A .png chart of the range"),
};

/** Those arguments once they are checked. */
export type QueryInput = z.output<z.ZodObject<typeof queryParameters>> & { expr: string };

/** An expression in PromQL or LogQL. */
export const expr: z.ZodString = z.string().min(1).max(100_000);
