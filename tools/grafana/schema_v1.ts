// A dashboard as /api/dashboards gives it.

export type SourceRef = string | { uid?: string; type?: string } | null;

export interface RawPanel {
  id?: number;
  type?: string;
  title?: string;
  description?: string;
  datasource?: SourceRef;
  targets?: ({ datasource?: SourceRef; hide?: boolean } & Record<string, unknown>)[];
  fieldConfig?: { defaults?: { unit?: string } };
  libraryPanel?: { uid: string; name?: string };
  /** Those of a row that is collapsed. */
  panels?: RawPanel[];
}

export interface RawVariable {
  name: string;
  type: string;
  query?: string | { query?: string };
  current?: { value?: string | string[] };
  /** The value of "All", if it is not the list of all options. */
  allValue?: string | null;
  options?: { value: string | string[] }[];
}

export interface RawDashboard {
  dashboard: {
    title: string;
    time?: { from: string; to: string };
    panels?: RawPanel[];
    /** Before version 5, each row held its panels. */
    rows?: RawPanel[];
    templating?: { list?: RawVariable[] };
  };
  meta?: { folderTitle?: string };
}
