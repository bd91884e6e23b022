import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fairCloseness } from "#engines/search/meaning/closeness.ts";
import { Matrix } from "#engines/search/meaning/matrix.ts";

const mapOf = (object) => new Map(Object.entries(object).map(([id, value]) => [Number(id), value]));

Deno.test("a lone embedded note does not overtake better keyword hits that wait for their vectors", () => {
  const scores = mapOf({ 1: 1, 2: 0.9, 3: 0.8, 4: 0.7, 5: 0 });
  const closeness = fairCloseness(mapOf({ 4: 1, 5: 0.9 }), scores, new Set([4, 5]));
  const fused = (id) => scores.get(id) + closeness.get(id);
  assert.deepEqual([...scores.keys()].sort((a, b) => fused(b) - fused(a)), [1, 2, 3, 4, 5]);
});

Deno.test("once every hit is embedded, closeness counts as it was measured", () => {
  const measured = mapOf({ 1: 0, 2: 1, 3: 0.5 });
  assert.deepEqual(fairCloseness(measured, mapOf({ 1: 3, 2: 2, 3: 0 }), new Set([1, 2, 3])), measured);
});

Deno.test("a scan finds what comparing every vector finds, after any additions and removals", async () => {
  const vector = fc.array(fc.integer({ min: -127, max: 127 }), { minLength: 7, maxLength: 7 })
    .filter((values) => values.some(Boolean));
  const changes = fc.array(fc.tuple(fc.nat(40), fc.option(vector)), { size: "large" });
  const cosine = (a, b) => a.reduce((sum, x, index) => sum + x * b[index], 0) / Math.hypot(...a) / Math.hypot(...b);
  const property = fc.property(changes, vector, (changes, query) => {
    const [matrix, plain] = [new Matrix(), new Map()];
    for (const [key, values] of changes) {
      if (values) matrix.set(key, Int8Array.from(values));
      else matrix.delete(key);
      plain.set(key, values);
    }
    const expected = [...plain.values()].filter(Boolean).map((values) => cosine(values, query)).sort((a, b) => b - a);
    const found = matrix.nearest(query, 3);
    assert.equal(found.length, Math.min(expected.length, 3));
    found.forEach(([key], rank) => assert.ok(Math.abs(cosine(plain.get(key), query) - expected[rank]) < 1e-9));
  });
  await fc.assert(property, { seed: 1 });
});
