import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { argumentsFor } from "../../../tools/custom/command.ts";
import { numberPlaces } from "../../../tools/custom/statement.ts";
import { Machine } from "../../harness.ts";
import { examplesIn } from "../../manual.ts";
import { NEEDS_POSTGRES, startPostgres } from "../../servers/postgres.ts";

const [HTTP, POSTGRES, SQLITE, COMMAND, RESOURCE] = examplesIn("docs/declared-tools.md", "toml");
const CRM_TOKEN = "crm-token-5c1e77d0";
const CUSTOMER = { name: "Acme Ltd", email: "billing@example.org", status: "active" };
const SCHEMA = `create table customers (id text primary key, name text, email text, status text);
  insert into customers values ('CUST-12345', 'Acme Ltd', 'billing@example.org', 'active'), ('7', 'Seven', null, 'new')`;

function serve(machine, toml, env = {}) {
  return machine.serve(["--toolsets", "custom", "--config", machine.write("toolbox.toml", toml)], {
    CRM_TOKEN,
    ...env,
  });
}

async function grantOf(machine, tool, env = {}) {
  const grants = await machine.json(["permissions", tool, "--config", "toolbox.toml"], { env: { CRM_TOKEN, ...env } });
  return Object.values(grants)[0];
}

Deno.test("a tool made from a request", async (t) => {
  await using machine = new Machine();
  const seen: string[] = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, search } = new URL(request.url);
    seen.push(pathname + search);
    const auth = request.headers.get("authorization");
    if (pathname === "/echo") {
      return new Response(`{"id":9007199254740993,"auth":"${auth}","sent":${await request.text()}}`);
    }
    if (pathname === "/long") return Response.json(Array.from({ length: 9_000 }, (_, id) => ({ id, spare: 0 })));
    if (pathname === "/customers/CUST-12345" && auth === `Bearer ${CRM_TOKEN}`) {
      return Response.json({ ...CUSTOMER, notes: "x" });
    }
    return Response.json({ message: `No such customer for ${auth}` }, { status: 404 });
  });
  const address = `127.0.0.1:${server.addr.port}`;
  const session = await serve(
    machine,
    `${HTTP.replace("https://crm.internal", `http://${address}`)}
    [tools.echo]
    description = "Echo"
    params.text = {}
    params.count = { type = "integer", default = 2, enum = [1, 2] }
    params.tags = { type = "array", required = false }
    http = { url = "http://${address}/echo", query = { q = "{text}", tag = "{tags}" }, headers = { Authorization = "Bearer \${CRM_TOKEN}", X-Text = "{text}" }, body = { count = "{count}", say = "Hi {text} {{count}}", tags = "{tags}" } }
    [tools.long]
    description = "Long"
    http = { url = "http://${address}/long", pick = ["id"] }
    [tools.unset]
    description = "Unset"
    http.url = "\${NOWHERE_URL}/x"`,
  );

  await t.step("is listed with its types, and returns the fields picked", async () => {
    const [customer, echo] = (await session.client.listTools()).tools;
    assert.deepEqual([customer.inputSchema.required, customer.annotations.readOnlyHint], [["customer_id"], true]);
    assert.deepEqual([echo.inputSchema.properties.count.enum, echo.annotations.readOnlyHint], [[1, 2], false]);
    assert.equal((await session.call("get_customer", { customer_id: "CUST-12345" })).text, JSON.stringify(CUSTOMER));
    const typed = await machine.json(["get-customer", "CUST-12345", "--config", "toolbox.toml"], {
      env: { CRM_TOKEN },
    });
    assert.deepEqual(typed.body, CUSTOMER);
    assert.deepEqual((await grantOf(machine, "get_customer")).net, [address]);
  });

  await t.step("keeps each argument a value, and masks an echoed secret", async () => {
    await session.fails("get_customer", { customer_id: "a/b?c#d" }, "not_found", /No such customer for Bearer \*\*\*/);
    assert.equal(seen.at(-1), "/customers/a%2Fb%3Fc%23d");
    for (const customer_id of ["..", "../admin", ""]) {
      await session.fails("get_customer", { customer_id }, "invalid_input");
    }
    const { body } = await session.data("echo", { text: '{count}"&a=b' });
    assert.deepEqual(body, {
      id: "9007199254740993",
      auth: "Bearer ***",
      sent: { count: 2, say: 'Hi {count}"&a=b {count}' },
    });
    assert.equal(seen.at(-1), "/echo?q=%7Bcount%7D%22%26a%3Db");
    await session.fails("echo", { text: "a\r\nX-Admin: 1" }, "invalid_input", /line break/);
    await session.fails("echo", { text: "a", count: 3 }, "invalid_input", /Choose from 1, 2/);
  });

  await t.step("gives a long reply in parts, and an unset variable fails one tool alone", async () => {
    let whole = "";
    for (let offset = 0; offset !== undefined;) {
      const part = await session.data("long", { offset });
      [whole, offset] = [whole + part.body, part.next_offset];
    }
    assert.deepEqual(JSON.parse(whole).at(8_999), { id: 8_999 });
    await session.fails("unset", {}, "unavailable", /toolbox\.toml:\d+: \$\{NOWHERE_URL\} is not set/);
  });
});

/** Two tools with one statement, of which only the second may write. */
function closing(database: string) {
  const tool = `description = "Close"
    params.id = { type = "integer" }
    sql = { ${database}, statement = "update customers set status = 'closed: :no' where id = cast(:id as text); -- all" }`;
  return `[tools.close]\n${tool}\n[tools.really_close]\nwrite = true\n${tool}`;
}

async function trySql(session, status) {
  const { columns, rows } = await session.data("get_customer", { customer_id: "CUST-12345" });
  assert.deepEqual([columns, rows], [Object.keys(CUSTOMER), [Object.values(CUSTOMER)]]);
  assert.deepEqual((await session.data("get_customer", { customer_id: "' or '1'='1" })).rows, []);
  await session.fails("close", { id: 7 }, "denied");
  assert.equal(await status(), "new");
  assert.equal((await session.call("really_close", { id: 7 })).text, "Committed: 1 row");
  assert.equal(await status(), "closed: :no");
}

Deno.test("a statement on an SQLite file binds its arguments, and only reads unless it may write", async () => {
  await using machine = new Machine();
  using database = new DatabaseSync(machine.path("crm.db"));
  database.exec(`pragma journal_mode = wal; ${SCHEMA}`);
  const session = await serve(machine, SQLITE + closing(`file = "crm.db"`));
  await trySql(session, () => database.prepare("select status from customers where id = '7'").get().status);
  const { read, write } = await grantOf(machine, "get_customer");
  assert.ok(read.includes(machine.path("crm.db")) && !write.includes(machine.path("crm.db")));
});

Deno.test("a statement on Postgres follows that toolset's rules", NEEDS_POSTGRES, async () => {
  await using postgres = await startPostgres(SCHEMA);
  await using machine = new Machine();
  const toml = POSTGRES + closing(`source = "main"`);
  const session = await serve(machine, toml, { DATABASE_URL: postgres.url("owner") });
  await trySql(session, () => postgres.sql("select status from customers where id = '7'"));
  const mighty = await serve(machine, toml, { DATABASE_URL: postgres.url("postgres") });
  await mighty.fails("get_customer", { customer_id: "7" }, "denied", /superuser/);
});

Deno.test("a command gets each argument as one element, which is never an option", async () => {
  await using machine = new Machine();
  const script =
    `#!/bin/sh\n[ "$3" != gone ] || { echo "no such customer ($CRM_TOKEN)" >&2; exit 4; }\nprintf '[%s]' "$@" "$OTHER"`;
  const program = machine.write(`${machine.env.PATH}/crmctl`, script, 0o755);
  const session = await serve(
    machine,
    `${COMMAND}
    [tools.bare]
    description = "Bare"
    params = { id = {}, page = { type = "integer", required = false } }
    command = ["crmctl", "--page={page}", "{id}"]
    env = { OTHER = "for {id}" }
    [tools.absent]
    description = "Absent"
    command = ["./nothing"]`,
    { OTHER: "kept from it" },
  );
  assert.equal((await session.call("get_customer", { customer_id: "-x; $(id) y" })).text, "[show][--][-x; $(id) y][]");
  await session.fails(
    "get_customer",
    { customer_id: "gone" },
    "unavailable",
    /exited with 4: no such customer \(\*\*\*\)/,
  );
  assert.equal((await session.call("bare", { id: "a" })).text, "[a][for a]");
  await session.fails("bare", { id: "--delete" }, "invalid_input", /read as an option/);
  await session.fails("absent", {}, "unavailable", /was not found/);
  assert.deepEqual((await grantOf(machine, "get_customer")).run, [program]);
});

Deno.test("a parameter among spaces or quotes fails its own tool, unless the declaration opts in", async () => {
  await using machine = new Machine();
  machine.write(`${machine.env.PATH}/show`, `#!/bin/sh\nprintf '[%s]' "$@"`, 0o755);
  const tool = (name, element, more = "") =>
    `[tools.${name}]\ndescription = "A"\nparams.v = {}\ncommand = ["show", ${JSON.stringify(element)}]\n${more}\n`;
  const embedded = ['BEGIN { print "{v}" }', "select {v}", "f('{v}')", 'f("{v}")', "`{v}`", "a\t{v}", "a\n{v}"];
  const session = await serve(
    machine,
    embedded.map((element, index) => tool(`embedded_${index}`, element)).join("") +
      tool("opted_in", "Hello, {v}", "allow_embedded_params = true") +
      tool("option", "--name={v}") +
      tool("escaped", "the text {{v}}"),
  );
  for (const index of embedded.keys()) {
    const message = new RegExp(`toolbox\\.toml:\\d+: \\{v\\} stands in .*allow_embedded_params.*embedded_${index}`);
    await session.fails(`embedded_${index}`, { v: "x" }, "denied", message);
  }
  assert.equal((await session.call("opted_in", { v: "a b" })).text, "[Hello, a b]");
  assert.equal((await session.call("option", { v: "it's so" })).text, "[--name=it's so]");
  assert.equal((await session.call("escaped", { v: "x" })).text, "[the text {v}]");
  assert.deepEqual((await grantOf(machine, "embedded_0")).run, []);
  const { stdout } = await machine.run(["doctor", "--toolsets", "custom", "--config", "toolbox.toml"]);
  assert.match(stdout, /tools\.embedded_0.*spaces or quotes/);
});

Deno.test("a declared resource is read afresh, and in parts when it is long", async () => {
  await using machine = new Machine();
  const { client } = await serve(machine, RESOURCE);
  const read = async (uri = "config://pricing") => (await client.readResource({ uri })).contents[0];
  machine.write("config/pricing.json", '\ufeff{"pro": 20}');
  assert.deepEqual(await read(), { uri: "config://pricing", mimeType: "application/json", text: '{"pro": 20}' });
  machine.write("config/pricing.json", `${"0,\n".repeat(8_000)}end`);
  const [, offset] = /offset=(\d+)/.exec((await read()).text)!;
  assert.match((await read(`config://pricing?offset=${offset}`)).text, /end$/);
});

Deno.test("a wrong declaration is named by file and line, with its remedy", async () => {
  await using machine = new Machine();
  const faults = [
    ["extract-pdf", `command = ["true"]`, /:1: the name "extract-pdf" is in use/],
    ["a", `http.url = "https://{id}.example.org/"`, /:4: an argument would choose the host/],
    ["a", `http.url = "https://example.org/{idd}"`, /:4: \{idd\} is not a parameter of a\. Did you mean "id"/],
    ["a", `sql = { file = "a.db", statement = "select '{id}'" }`, /:4: .* Write :id/],
    ["a", `sql = { source = "other", statement = "select :id" }`, /:4: there is no \[postgres\.other\]/],
    ["a", `command = ["sh", "-c", "echo {id}"]`, /:4: an argument of a would be run as code/],
    ["a", `command = ["bash", "-e", "-o", "pipefail", "-c", "echo {id}"]`, /:4: an argument of a would be run as code/],
    ["a", `command = ["node", "-p", "{id}"]`, /:4: an argument of a would be run as code/],
    ["a", `params.n = { type = "integer", default = "x" }`, /:4: "n" does not allow its own default/],
    ["a", `params.json = {}`, /:4: the parameter "json" has the name of a flag/],
    ["a", "", /:1: a does not say what it does/],
  ];
  await Promise.all(faults.map(async ([name, line, message], index) => {
    const file = machine.write(
      `${index}.toml`,
      `\ufeff[tools.${name}]\r\ndescription = "A"\r\nparams.id = {}\r\n${line}\r\n`,
    );
    const { code, stderr } = await machine.run(["tools", "--config", file]);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }));
});

Deno.test("no value adds an element to a command, or an option", async () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(..."-a {}b$&") }), (a) => {
    const build = () => argumentsFor(["--x={a}", "{a}", "--", "{a}"], { a, b: "no" });
    if (a.startsWith("-")) assert.throws(build, /option/);
    else assert.deepEqual(build(), [`--x=${a}`, a, "--", a]);
  });
  await fc.assert(property, { seed: 6 });
});

Deno.test("places are numbered where SQLite finds them, and nowhere else", async () => {
  using database = new DatabaseSync(":memory:");
  const item = fc.constantFrom(":a", ":b", "':a;'", "'it''s :b'", `1 as ":a"`, "/* :c; */ 2", "-- :c '\n3");
  const property = fc.property(fc.array(item, { minLength: 1 }), (items) => {
    const statement = `select ${items.join(", ")};`;
    const { sql, names, several } = numberPlaces(statement, "?");
    const [ours, theirs] = [sql, statement].map((text) => database.prepare(text));
    for (const prepared of [ours, theirs]) prepared.setReturnArrays(true);
    assert.deepEqual(ours.get(...names), theirs.get(Object.fromEntries(names.map((name) => [name, name]))));
    assert.deepEqual([several, numberPlaces(`${statement} select 1`, "?").several], [false, true]);
  });
  await fc.assert(property, { seed: 6 });
});
