// Shares the pieces of one page between two cores. This thread works from the first piece, and the second thread from
// the last, until they meet.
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

/** The second thread, unless there is no core for it or it is reading a page of its own. */
export async function idleThread(): Promise<Thread | undefined> {
  const thread = hasSpareCore() ? await keptThread() : undefined;
  return thread?.isIdle ? thread : undefined;
}

/** The result for each piece, in order. Without a `helper`, this thread does them all. */
export async function mapPieces<Context, Piece, Result>(
  work: PieceWork<Context, Piece, Result>,
  job: Job<Context, Piece>,
  helper?: Thread,
): Promise<Result[]> {
  const shared = { ...job, claims: newClaims(job.pieces.length) };
  const last = job.pieces.length > 1 ? helper?.run<Result[]>(work.kind, shared) : undefined;
  // The helper's failure counts only if it took a piece.
  last?.catch(() => {});
  const first = await runUnclaimed(work, shared, [...job.pieces.keys()]);
  return first.length === job.pieces.length ? first : [...first, ...await last!];
}

/** The second thread's side: the results for the last pieces. */
export async function mapLastPieces<Context, Piece, Result>(
  work: PieceWork<Context, Piece, Result>,
  job: SharedJob<Context, Piece>,
): Promise<Result[]> {
  return (await runUnclaimed(work, job, [...job.pieces.keys()].reverse())).reverse();
}

async function runUnclaimed<Context, Piece, Result>(
  work: PieceWork<Context, Piece, Result>,
  { pieces, context, claims }: SharedJob<Context, Piece>,
  order: number[],
): Promise<Result[]> {
  const results: Result[] = [];
  for (const index of order) {
    if (!claim(claims, index)) break;
    results.push(await work.run(pieces[index], context));
  }
  return results;
}
