import assert from "node:assert/strict";

/** The variables that point toolbox at the live server which the user names for a product. The test fails without one. */
export function liveServer(product: "FLIPT" | "GRAFANA") {
  const [url, token = ""] = ["URL", "TOKEN"].map((part) => Deno.env.get(`TOOLBOX_TEST_${product}_${part}`));
  assert.ok(url, `Set TOOLBOX_TEST_${product}_URL, or choose another server's test with --filter`);
  return { [`${product}_URL`]: url, [`${product}_TOKEN`]: token };
}
