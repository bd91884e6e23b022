import type { Document } from "../../model.ts";

/** A file to read. `name` is its path, or what errors call it. */
export interface Source {
  name: string;
  bytes: Uint8Array;
}

export interface ReadOptions {
  /** The encoding of a text file. It wins over one that is declared or detected. */
  encoding?: string;
  /** Whether the bytes of pictures are wanted. */
  pictures?: boolean;
  /**
   * Read the document as it prints: tracked changes are accepted, comments and speaker notes are left out, empty lines
   * are kept, a sheet is one grid, and a slide has its master's shapes. Warnings then cover its look too.
   */
  forPrint?: boolean;
  /** Chooses among the `count` sheets, slides or chapters. By default, all are read. */
  wantsSection?(section: { number: number; name?: string; count: number }): boolean;
  /**
   * The reader may stop once it has this much text, and then sets `hasMore`. With any such limit, a long sheet is split
   * into several tables, so that the result for a small limit is a prefix of the result for a larger one.
   */
  maxCharacters?: number;
  /** Reads a picture or style sheet that the document refers to. Without it, no other file is read. */
  readLinked?(address: string, maxBytes: number): Promise<Uint8Array>;
}

/** Reads one format. It may ignore `wantsSection` and `maxCharacters`, unless it sets the document's `sectionCount`. */
export type Reader = (source: Source, options: ReadOptions) => Document | Promise<Document>;
