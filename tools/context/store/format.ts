/** Marks an SQLite file as a project's memory: "TBOX". */
export const APPLICATION_ID = 0x54424f58;

/**
 * The migrations from an empty file to the current format. The format's version is their count. Never edit a released
 * step. To change the format, add a step.
 */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE, -- The same in every store that the task is carried to.
    title TEXT NOT NULL,
    status TEXT NOT NULL,
    priority INTEGER NOT NULL, -- From 0, low, to 3, critical.
    package TEXT COLLATE NOCASE,
    created TEXT NOT NULL,
    updated TEXT NOT NULL
  ) STRICT;

  CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    date TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX notes_by_task ON notes (task, date);

  CREATE TABLE dependencies (
    task INTEGER NOT NULL REFERENCES tasks,
    depends_on INTEGER NOT NULL REFERENCES tasks,
    PRIMARY KEY (task, depends_on)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX dependencies_by_target ON dependencies (depends_on);

  CREATE TABLE patterns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL UNIQUE, -- Of the mistake, less what differs each time that it is made.
    severity INTEGER NOT NULL, -- As a task's priority.
    package TEXT COLLATE NOCASE,
    times_seen INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    last_seen TEXT NOT NULL,
    mistake TEXT NOT NULL,
    correction TEXT NOT NULL,
    auto_fix TEXT,
    earlier_corrections TEXT NOT NULL -- A JSON list, oldest first.
  ) STRICT;

  CREATE VIRTUAL TABLE task_words USING fts5 (title, rest, tokenize = 'porter unicode61');
  CREATE VIRTUAL TABLE pattern_words USING fts5 (title, rest, tokenize = 'porter unicode61');
  `,
];
