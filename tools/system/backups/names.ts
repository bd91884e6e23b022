// What the name of a file says about it as a backup.

/** What a job leaves beside its backups, even when it fails. */
const SIDECAR_EXTENSION = new RegExp(
  String
    .raw`\.(part|partial|tmp|temp|incomplete|inprogress|lock|pid|logs?(\.\d+|-\d+)?(\.gz)?|err|errors?|stderr|stdout|` +
    String
      .raw`status|state|ok|done|success|failed|stamp|timestamp|sha\d*(sum)?|md5(sum)?|sig|par2|snar|notes|md|sh|py)$`,
  "i",
);
const SIDECAR_NAME = new RegExp(
  String
    .raw`^\.|^(.*[-_.])?(status|last[-_]?(run|backup|success|ok)|readme|manifest|(check|sha\d*|md5)sums?|heartbeat)` +
    String.raw`(\.(txt|json|ya?ml|html))?$|^(thumbs\.db|desktop\.ini)$`,
  "i",
);
const SIDECAR_FOLDER =
  /^\.|^(logs?|te?mp|locks?|lost\+found|@eaDir|#recycle|scripts?)$|[.-](part|partial|tmp|incomplete|inprogress)$/i;

const WRAPPER = /(\.(gz|zstd?|xz|bz2|lz4|gpg|pgp|age|enc|asc))+$/i;
const FORMAT =
  /\.(tar|tgz|tzst|txz|tbz2?|zip|7z|rar|sql|dump|dmp|pgdump|bak|backup|db|sqlite3?|rdb|img|raw|qcow2|vma|bundle|archive)$/i;

const WEEKDAYS = "mon(day)?|tue(sday)?|wed(nesday)?|thu(rsday)?|fri(day)?|sat(urday)?|sun(day)?";
const MONTHS =
  "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?";
const DAY = String.raw`(19|20)\d\d[-_./]?[01]\d[-_./]?[0-3]\d|[0-3]?\d[-_.][0-3]?\d[-_.](19|20)\d\d`;
const CLOCK = String.raw`[-_.T ]{0,2}[0-2]\d([-_.:h]?[0-5]\d){0,2}(m|\.\d+)?Z?`;
const STAMP = new RegExp(String.raw`(?<!\d)(1\d{9}(\d{3})?|(${DAY})(${CLOCK})?)(?!\d)`, "gi");
const VERSION = /(?<![\d.])\d{1,3}\.\d{1,3}\.\d{1,3}(?!\.?\d)/g;
/** Other parts of a name that change from one copy to the next: ids, and the slots of a rotation. */
const VARYING = [
  /(?<![a-z\d])([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)[\da-f]{7,})(?![a-z\d])/g,
  word(`${WEEKDAYS}|${MONTHS}|old|new|older|newer|oldest|newest|prev|previous|latest|current|today|yesterday|am|pm`),
  /^[a-z](?=\.|$)/g,
];
const INCREMENTAL = word("incr?|incremental|diff|differential|delta|level[-_]?[1-9]");
const TIER = word(
  "full|base|incr?|incremental|diff|differential|delta|level[-_]?\\d|hourly|daily|weekly|monthly|yearly",
);
const ONE_OFF = word("manual|before|pre|final|initial|migration|upgrade|test|keep|once|adhoc|copy|orig");
/** The days between two copies, as implied by a word in their name. */
const PERIOD_DAYS: [RegExp, number][] = [[word("weekly"), 7], [word("monthly|full|base|level[-_]?0"), 31], [
  word("yearly"),
  366,
]];

function word(choices: string): RegExp {
  return new RegExp(`(?<![a-z])(${choices})(?![a-z])`, "gi");
}

function has(name: string, pattern: RegExp): boolean {
  return name.search(pattern) >= 0;
}

/** Whether a bare name is that of a log, a checksum, a marker or something unfinished. */
export function isSidecar(name: string, kind: string): boolean {
  return kind === "folder" ? SIDECAR_FOLDER.test(name) : SIDECAR_EXTENSION.test(name) || SIDECAR_NAME.test(name);
}

export function hasBackupExtension(name: string): boolean {
  const bare = name.replace(/\.(\d{1,3}|old|prev)$/, "");
  return WRAPPER.test(bare) || FORMAT.test(bare);
}

/** Whether it is one piece of an archive that was split, which cannot be checked alone. */
export function isPiece(name: string): boolean {
  return /\.(0\d\d?|z\d\d)$|\.(tar|gz|tgz|zst|xz|bz2|zip)[._-](part[._-]?\w+|a[a-z])$/i.test(name);
}

export function isDated(name: string): boolean {
  return has(name, STAMP);
}

export function isIncremental(name: string): boolean {
  return has(name, INCREMENTAL);
}

/** Whether the name suggests a one-off copy, as "before-upgrade.sql" does. */
export function isOneOff(name: string): boolean {
  return has(name, ONE_OFF);
}

export function promisedDays(name: string): number | undefined {
  return PERIOD_DAYS.find(([pattern]) => has(name, pattern))?.[1];
}

/**
 * The part of a name that all copies from one job share. Numbers other than dates are kept, as they may name a
 * database.
 */
export function seriesKey(name: string): string {
  const bare = name.toLowerCase().replace(/(?<=[a-z])\.\d{1,3}(?=(\.[a-z]\w*)*$)/, "").replace(WRAPPER, "")
    .replace(/\.t(gz|zst|xz|bz2?)$/, ".tar").replace(VERSION, " ").replace(STAMP, " ");
  return tidy(VARYING.reduce((rest, pattern) => rest.replace(pattern, " "), bare));
}

/** A key without its numbers. */
export function withoutNumbers(key: string): string {
  return tidy(key.replace(/\d+/g, " "));
}

/** A key without its tier, so that a job's full and incremental copies match, and so do its daily and weekly ones. */
export function withoutTier(key: string): string {
  return tidy(key.replace(TIER, " "));
}

function tidy(key: string): string {
  return key.replace(/[-_./ ]+/g, " ").trim();
}
