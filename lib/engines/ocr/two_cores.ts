// Shares the pieces of one page between two cores. Each thread takes the next piece that is free, so put long ones first.
import { claim, hasSpareCore, keptThread, newClaims, type Thread } from "#sdk/thread.ts";

/** Work that is done piece by piece. `kind` is its name in `ocrWork`. */
export interface PieceWork<Context, Piece, Result> {
  kind: string;
  run(piece: Piece, context: Context): Promise<Result>;
}

/** Some pieces, and what all of them need. */
export interface Job<Context, Piece> {
  pieces: Piece[];
  context: Context;
}

/** A job that two threads do. `claims` is shared memory, with a slot for each piece. */
export type SharedJob<Context, Piece> = Job<Context, Piece> & { claims: Int32Array };

/** Jobs that the second thread has not left yet. It may still be loading its engine when this thread has done them. */
let sharedJobs = 0;

/** The second thread, unless there is no core for it or it is reading a page of its own. */
export async function idleThread(): Promise<Thread | undefined> {
  const thread = hasSpareCore() ? await keptThread() : undefined;
  return thread && thread.pendingTasks <= sharedJobs ? thread : undefined;
}

/** The result for each piece, in order. Without a `helper`, this thread does them all. */
export async function mapPieces<Context, Piece, Result>(
  work: PieceWork<Context, Piece, Result>,
  job: Job<Context, Piece>,
  helper?: Thread,
): Promise<Result[]> {
  const shared = { ...job, claims: newClaims(job.pieces.length) };
  const helping = job.pieces.length > 1 ? helper?.run<Map<number, Result>>(work.kind, shared) : undefined;
  if (helping) sharedJobs++;
  // The helper's failure counts only if it took a piece.
  helping?.catch(() => {}).finally(() => sharedJobs--);
  const own = await runFreePieces(work, shared);
  const others = own.size < job.pieces.length ? await helping : undefined;
  return job.pieces.map((_, index) => own.get(index) ?? others!.get(index)!);
}

/** Does each piece that the other thread has not taken, and returns the results by the pieces' indexes. */
export async function runFreePieces<Context, Piece, Result>(
  work: PieceWork<Context, Piece, Result>,
  { pieces, context, claims }: SharedJob<Context, Piece>,
): Promise<Map<number, Result>> {
  const results = new Map<number, Result>();
  for (const [index, piece] of pieces.entries()) {
    if (claim(claims, index)) results.set(index, await work.run(piece, context));
  }
  return results;
}
