import assert from "node:assert/strict";
import { formatValue } from "#engines/series/series.ts";
import { rank, summarise } from "#engines/series/summary.ts";
import { renderResult } from "#engines/series/text.ts";

Deno.test("a value is not rounded to a round number", () => {
  const values = [99.996, 0.99999, 999.96, 1000.2, 100, 0.1 + 0.2, 12.34567, 123456.7, -0.000123456];
  const shown = ["99.996", "0.99999", "999.96", "1000.2", "100", "0.3", "12.35", "123457", "-0.0001235"];
  assert.deepEqual(values.map((value) => formatValue(value)), shown);
});

Deno.test("series that differ only in a late digit are told apart", () => {
  const span = { start: 0, end: 60, step: 60 };
  const series = [99.9123, 99.9127].map((value, at) => ({
    labels: { pod: `${at}` },
    times: [0, 60],
    values: [value, value],
  }));
  assert.match(renderResult({ ...summarise(rank(series, { span }), span, {}), notes: [] }), /99\.9127[^]*99\.9123/);
});
