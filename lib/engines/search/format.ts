import type { Context } from "#sdk/tool.ts";
import type { Analyzer } from "./terms.ts";
import type { Selector } from "./walk.ts";

/** What is indexed of one file. */
export interface Entry {
  /** Three texts to search, from the most telling to the least. */
  title: string;
  keys: string;
  body: string;
  /** Whole words between spaces, by which the file can be found with no stemming. Letter case is ignored. */
  exactWords?: string;
  /** Whatever the toolset wants back, as JSON. */
  facts: object;
  /** Pairs of a kind and a value, by which the file can be looked up. */
  labels: [string, string][];
  /** The day that the file is about, as YYYY-MM-DD. */
  date?: string;
  /** A part that had to be left out. */
  problem?: string;
}

/** A run of lines, counted from 1, and the text that stands for it in a search by meaning. */
export interface Passage {
  start: number;
  end: number;
  text: string;
}

/** A kind of file, and how it is read. */
export interface Format {
  /** Changes whenever the same file would be indexed differently. */
  revision: number;
  maxBytes: number;
  analyze: Analyzer;
  /** Whether a large collection is watched. Its selector must then judge a path without its neighbours. */
  watched: boolean;
  selector(context: Context, folders: string[]): Selector;
  /** Whether a file is only listed. The toolset reads it later, and stores its parts: see parts.ts. */
  hasParts?(path: string): boolean;
  read(path: string, text: string, folders: string[]): Entry | { problem: string };
  passages(path: string, text: string, folders: string[]): Passage[];
}
