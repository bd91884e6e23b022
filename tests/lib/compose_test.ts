import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readCompose } from "../../lib/faces/init/compose.ts";
import { interpolate } from "../../lib/faces/init/interpolation.ts";
import { Machine } from "../harness.ts";

const lookup = (name) => ({ SET: "a", EMPTY: "" })[name];

Deno.test("variables are filled in as the Compose specification says", async () => {
  const cases = {
    "$SET/${SET}/${UNSET}": "a/a/",
    "${EMPTY:-b}|${EMPTY-b}|${UNSET-b}": "b||b",
    "${SET:+b}|${EMPTY:+b}|${EMPTY+b}": "b||b",
    "${UNSET:-${EMPTY:-${SET}}}x": "ax",
    "$$SET $${SET} ${SET:?needed}": "$SET ${SET} a",
  };
  for (const [text, filled] of Object.entries(cases)) assert.equal(interpolate(text, lookup), filled);
  const text = fc.string({ unit: fc.constantFrom("$", "{", "}", "SET", ":-", " ") });
  await fc.assert(fc.property(text, (text) => interpolate(text.split("$").join("$$"), lookup) === text), { seed: 1 });
});

Deno.test("an override file is laid over the Compose file, and nothing outside the project is read", async () => {
  await using machine = new Machine();
  machine.write("../outside.yaml", "services: { outside: { image: redis } }");
  machine.write(".env", "\ufeffTEST_DB_PORT=15432\r\n");
  machine.write(
    "docker-compose.yml",
    `include: [../outside.yaml]
x-base: &base { image: "postgres:17" }
services:
  db: { <<: *base, environment: [POSTGRES_DB=app, POSTGRES_USER=one], ports: ["5432:5432"] }
  cache: { image: redis, ports: [6379, "[::1]:7000-7001:6379-6380", { target: 1, published: "2" }, "3:3/udp"] }`,
  );
  machine.write(
    "docker-compose.override.yml",
    `services:\n  db:\n    environment: { POSTGRES_USER: two }\n    ports: !override ["\${TEST_DB_PORT}:5432"]`,
  );
  const [db, cache, ...others] = readCompose(machine.project).services;
  assert.deepEqual(others, []);
  assert.deepEqual([db.image, db.environment], ["postgres:17", { POSTGRES_DB: "app", POSTGRES_USER: "two" }]);
  const portsOf = ({ ports }) => ports.map(({ host, published, target }) => `${host}:${published}>${target}`);
  assert.deepEqual(portsOf(db), ["127.0.0.1:15432>5432"]);
  assert.deepEqual(portsOf(cache), ["[::1]:7000>6379", "[::1]:7001>6380", "127.0.0.1:2>1"]);
});
