import * as z from "zod";

/** A queue's name, with its prefix where that is needed to find it. */
export const queue = z.string().trim().min(1).max(1_000);
