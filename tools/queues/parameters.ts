import * as z from "zod";

/** A queue's name, with its prefix where that is needed to find it. */
export const queue = z.string().trim().min(1).max(1_000);

/** A job's id. Most are numbers, and clients send them as such. */
export const jobId = z.preprocess(
  (id) => typeof id === "number" ? String(id) : id,
  z.string().trim().min(1).max(1_000),
);
