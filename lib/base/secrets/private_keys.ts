// The lines of a private key, even if indented, quoted, escaped, prefixed by a logger or cut from their header.

import { type Span, spanOf } from "./marks.ts";
import { decodeBase64 } from "./tokens.ts";

/** A run of base64 in a text. */
interface Run {
  start: number;
  end: number;
  text: string;
}

/** Runs that follow each other closely, with the labels of the PEM lines around them. */
interface Block {
  runs: Run[];
  header?: string;
  footer?: string;
  /** Where the footer starts. */
  footerAt?: number;
}

// A PEM header or footer, PuTTY's header, or a run of base64, in which JSON may have escaped "/".
const PIECE =
  /-{4,5} ?(BEGIN|END) ([A-Z\d ]{3,40}?) ?-{4,5}|(Private)-Lines: \d+|(?<![A-Za-z\d+/](?<!\\[nrt])|\\(?=[nrt]))(?=[A-Za-z\d+/\\]{16})[A-Za-z\d+/]*(?:\\\/[A-Za-z\d+/]*){0,999}={0,2}/g;
const MIN_RUN_LENGTH = 16;
// The most characters between two lines of a key, allowing for a logger's prefix or the headers of an encrypted key.
const MAX_GAP = 200;
// OpenSSL wraps at 64 characters, and OpenSSH at 70.
const LINE_WIDTHS = [64, 70];
// No word or path is this long, so such a run belongs to the key even in the middle of a line.
const UNMISTAKABLE_LENGTH = 40;
const LINE_END = /^(\\+[rn]|\\*["'`]|[ \t]*(\r|\n|$|\\\n|[<|]|#012|-{4}))/;
// How the encodings start: PKCS #8 and PKCS #1 for RSA, SEC 1 and PKCS #8 for curves, Ed25519, OpenSSH.
const KEY_START =
  /^(MII...IBADAN|MII...IBAAK|MH[cQ]CAQEE|MI[GH].AgEBB|MI[GH].AgEAMB|MC4CAQAwBQYDK2|b3BlbnNzaC1rZXktdjE)/;
const CERTIFICATE_OR_PUBLIC_START = /^MII...(CC[AB]|ANBgkq)/;
const ENCODED_PEM = "LS0tLS1CRUdJTi";
const IN_ADDRESS = /PRIVATE(?:%20|\+)KEY-----%0[AD]([\w%+/=,-]{40,})/gd;
const NAMED_AS_PUBLIC = /(sha\d*|hash|digest|checksum|signature|etag|integrity|id|cursor|nonce)\W{1,6}$|[_.]$|\w-$/i;
const SHORT_LINE = /(?<=^|[=\s"'`>]|\\[nr])(?:[A-Za-z\d+/]|\\\/){2,39}={0,2}(?=\\+[rn]|\\*["'`]|[ \t]*(?:[\r\n|<]|$))/g;

/**
 * Finds the lines of a private key in a text. With `isExcerpt`, as for a filtered log, even a single line of a key's
 * width counts, unless it is known to be part of something public.
 */
export function* findPrivateKeys(text: string, isExcerpt: boolean): Generator<Span> {
  for (const match of text.matchAll(IN_ADDRESS)) yield spanOf(match, 1);
  for (const block of blocksIn(text)) {
    const lines = keyLinesOf(block, text, isExcerpt);
    for (const { start, end } of lines) yield [start, end];
    yield* shortLastLine(block, lines.at(-1), text);
  }
}

function* blocksIn(text: string): Generator<Block> {
  let block: Block = { runs: [] };
  let lastEnd = 0;
  for (const { 0: piece, 1: edge, 2: label, 3: putty, index: start } of text.matchAll(PIECE)) {
    if (!edge && !putty && piece.length < MIN_RUN_LENGTH) continue;
    if (edge === "BEGIN" || putty || start - lastEnd > MAX_GAP) {
      yield block;
      block = { runs: [] };
    }
    lastEnd = start + piece.length;
    if (edge === "END") {
      yield { ...block, footer: label, footerAt: start };
      block = { runs: [] };
    } else if (edge || putty) block.header = label ?? "PRIVATE KEY";
    else block.runs.push({ start, end: lastEnd, text: piece.replaceAll("\\", "") });
  }
  yield block;
}

function keyLinesOf({ runs, header, footer }: Block, text: string, isExcerpt: boolean): Run[] {
  const endsLine = ({ end }: Run): boolean => LINE_END.test(text.slice(end, end + 16));
  const isBody = (run: Run): boolean =>
    isMixed(run.text) && (run.text.length >= UNMISTAKABLE_LENGTH || endsLine(run) && /[\d+=]|[A-Z]{3}/.test(run.text));
  const label = header ?? footer;
  if (label && isPrivate(label)) {
    const standsAlone = (run: Run): boolean => endsLine(run) && /(\n[ \t>]*|\\n|-)$/.test(textBefore(run, text));
    return runs.filter((run) => isBody(run) || standsAlone(run));
  }
  const first = runs.findIndex(({ text }) => startsKey(text));
  if (first >= 0) {
    return runs.slice(first).filter((run, at, rest) => at === 0 || isBody(run) && isWrapped(rest[at - 1]));
  }
  if (label || runs.some(({ text }) => CERTIFICATE_OR_PUBLIC_START.test(text))) return [];

  const full = new Set(runs.filter((run) => hasLineWidth(run) && !NAMED_AS_PUBLIC.test(textBefore(run, text))));
  if (full.size < 2 && !(isExcerpt && [...full].some(endsLine))) return [];
  return runs.filter((run, at) => full.has(run) || full.has(runs[at - 1]) && isBody(run) && endsLine(run));
}

/** A key's last line may be too short to be a run. It follows a full line, or comes before the footer. */
function* shortLastLine({ footer, footerAt }: Block, last: Run | undefined, text: string): Generator<Span> {
  const isClosed = footer !== undefined && isPrivate(footer);
  if (last ? !isWrapped(last) : !isClosed) return;
  const from = last?.end ?? Math.max(footerAt! - MAX_GAP, 0);
  const between = text.slice(from, footerAt ?? from + MAX_GAP);
  const words = [...between.matchAll(SHORT_LINE)].filter(([word]) =>
    word.replaceAll("\\", "").length % 4 === 0 || last?.text.length === 70
  );
  const line = words.find(([word]) => isNoWord(word)) ?? (isClosed && last ? words.at(-1) : undefined);
  if (line && (isClosed || isOnNextLine(between.slice(0, line.index)))) {
    yield [from + line.index, from + line.index + line[0].length];
  }
}

/** Whether a short piece of base64 cannot be a word or a number, because of its padding or its mix of characters. */
function isNoWord(text: string): boolean {
  return text.endsWith("=") || isMixed(text) && /.[A-Z\d]/.test(text);
}

/** In source code, a line of a key ends both with an escape and with a real line break. */
function isOnNextLine(gap: string): boolean {
  return Math.max(gap.split("\n").length, gap.split("\\n").length) === 2;
}

function isPrivate(label: string): boolean {
  return /PRIVATE KEY|SECRET KEY/.test(label);
}

/** Whether a run is the start of a key, or a whole PEM file encoded again in base64, as in a kubeconfig. */
function startsKey(run: string): boolean {
  return KEY_START.test(run) || run.startsWith(ENCODED_PEM) && isPrivate(decodeBase64(run));
}

/** Whether more of the same key may follow a run. */
function isWrapped({ text }: Run): boolean {
  return text.length >= LINE_WIDTHS[0] && !text.endsWith("=");
}

/** Whether a run is random text with the width of a key's line. In a diff, the line may start with "+". */
function hasLineWidth({ text }: Run): boolean {
  return looksRandom(text) &&
    LINE_WIDTHS.some((width) => text.length === width || text.length === width + 1 && text[0] === "+");
}

/** Commit ids and digests in hex have one letter case. */
function isMixed(run: string): boolean {
  return /[a-z]/.test(run) && /[A-Z]/.test(run);
}

/** About 40% of random base64 is capitals, and far less of a path or an identifier. */
function looksRandom(run: string): boolean {
  return isMixed(run) && run.replace(/[^A-Z]/g, "").length > run.length / 5;
}

function textBefore({ start }: Run, text: string): string {
  return text.slice(Math.max(start - 24, 0), start);
}
