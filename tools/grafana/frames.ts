import type { Labels, Series } from "#engines/series/series.ts";

/**
 * A data frame, which is a table stored by columns. A value that JSON cannot hold is null, and is listed in `entities`.
 */
export interface Frame {
  schema?: {
    fields?: { name: string; type?: string; labels?: Labels }[];
    meta?: { type?: string; notices?: { text: string }[] };
  };
  data?: { values?: unknown[][]; entities?: (Record<string, number[]> | null)[] };
}

/** A line of a log. */
export interface LogLine {
  time: string;
  line: string;
  labels: Labels;
}

const ENTITIES: Record<string, number> = { NaN, Inf: Infinity, NegInf: -Infinity };

/** Whether a frame is a native histogram, which has a row for each bucket at each time. */
export function isHistogram({ schema }: Frame): boolean {
  return schema?.meta?.type === "heatmap-cells";
}

/** One series for each numeric column that has values. A histogram gives one series, of its count. */
export function seriesIn(frame: Frame): Series[] {
  const { schema, data } = frame;
  const [fields, columns] = [schema?.fields ?? [], data?.values ?? []];
  const times = (columns[fields.findIndex(({ type }) => type === "time")] ?? []) as number[];
  if (isHistogram(frame)) {
    const counts = (columns[fields.findIndex(({ name }) => name === "count")] ?? []) as number[];
    const totals = new Map<number, number>();
    times.forEach((time, row) => totals.set(time / 1000, (totals.get(time / 1000) ?? 0) + counts[row]));
    const labels = fields.find(({ labels }) => labels)?.labels ?? {};
    return totals.size > 0 ? [{ labels, times: [...totals.keys()], values: [...totals.values()] }] : [];
  }
  return fields.flatMap(({ type, labels = {} }, at) => {
    if (type !== "number") return [];
    const values = [...columns[at] ?? []] as (number | null)[];
    for (const [name, rows] of Object.entries(data?.entities?.[at] ?? {})) {
      for (const row of rows) values[row] = ENTITIES[name] ?? null;
    }
    const rows = [...times.keys()].filter((row) => typeof values[row] === "number");
    return rows.length
      ? [{ labels, times: rows.map((row) => times[row] / 1000), values: rows.map((row) => values[row]!) }]
      : [];
  });
}

/** The lines in a frame of Loki's. Its columns have had several names, and old versions give a frame for each stream. */
export function linesIn({ schema, data }: Frame): LogLine[] {
  const [fields, columns] = [schema?.fields ?? [], data?.values ?? []];
  const text = fields.findIndex(({ name }) => /^(line|body)$/i.test(name));
  const times = columns[fields.findIndex(({ type }) => type === "time")] as number[];
  const labels = columns[fields.findIndex(({ name }) => name === "labels")] as Labels[] | undefined;
  return (columns[text] ?? []).map((line, row) => (
    { time: new Date(times[row]).toISOString(), line: String(line), labels: labels?.[row] ?? fields[text].labels ?? {} }
  ));
}
