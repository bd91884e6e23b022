import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { holdsMask, unmasked } from "#base/secrets/write_back.ts";
import { bodyOf, privateKey, random, TOKENS } from "./samples.ts";

await loadTokenRules();
const masker = new Masker();
const KINDS = ["config", "records", "config_code", "code", "prose"];

/** In each case, «…» is what must be masked, and all else must stay. */
function check(content, cases: string[], using = masker) {
  const got = cases.map((text) => using.text(text.replace(/[«»]/g, ""), content));
  assert.deepEqual(got, cases.map((text) => text.replace(/«[^»]*»/g, "***")));
}

Deno.test("a token is masked by its shape in every kind of text", () => {
  for (const content of KINDS) {
    check(
      content,
      Object.values(TOKENS).flatMap((token) => [
        `Use «${token}», then stop`,
        `["«${token}»"]`,
        `one\\n«${token}»\\ntwo`,
        `secretlint-disable\n«${token}»`,
      ]),
    );
    check(content, [
      `curl -H 'Authorization: Bearer «${random(30)}»' x`,
      `sent Basic «${btoa("ada:open sesame")}» twice`,
      `https://hooks.slack.com/services/«T0AB/B0CD/${random(24)}»`,
      "postgres://app:«p@ss»@db:5432/shop?user=me@example.org",
      "redis://:«ab/cd+e»@cache:6379",
      "https://ada:«1234»@example.com/,https://bob:«xy»@example.org",
    ]);
  }
});

Deno.test("look-alikes stay as they are in every kind of text", () => {
  for (const content of KINDS) {
    check(content, [
      "https://example.com:8080?email=ada@example.org",
      "https://example.com:8080/a@b http://[::1]:80?to=a@b https://example.com:8080,ada@example.org",
      "docker-pullable://nginx:1.27@sha256:" + "ab12".repeat(16),
      "postgres://app:${DB_PASSWORD}@db/shop",
      "commit 9fceb02d0ae598e95dc970b74767f19372d61af8\n" + "0f".repeat(32) + "\n" + "e1".repeat(32),
      'token_count=1234 "password_changed_at":"2031-04-17T10:00:00Z" max_tokens: 4096',
      `idempotency_key=${random(24)} next_page_token=${random(30)} public_key: ${random(32)}`,
      "Bearer authentication and basic configuration use a task-runner-with-a-very-long-name-indeed",
      `integrity sha384-${random(64)}`,
      'password authentication failed for user "app"',
      'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parsePrivateKeyFromText(pem);',
      "PWD=/home/ada/shop PASSWORD_FILE=/run/secrets/db bypass=cache2031",
    ]);
  }
});

Deno.test("a literal under a credential's name is masked in logs", () => {
  check("records", [
    "level=info user=ada password=«hunter» took=3ms",
    'login {"user":"ada","apiKey":"«a \\"b\\" c»","token_count":7}',
    'body="{\\"client_secret\\":\\"«plain»\\",\\"id\\":1}"',
    "GET /hook?access_token=«abc»&page=2 200",
    "{ user: 'ada', password: '«two words»' }",
    "12:00 DB_PASSWORD: «sesame»",
    "connecting with password: «sesame»",
    "X-Api-Key: «abcdef»",
    "Cookie: «sid=1; theme=dark»",
    "run --token «abc» --verbose --password=«x1»",
    "Server=db;Password=«s3;x»;Database=shop",
    "ALTER ROLE app PASSWORD '«it''s»'; CREATE USER a IDENTIFIED BY '«b»'",
    'cut {"password":"«half a val»',
    "mysql -u root -p«sesame» shop",
    "id,password,city\n1,«sesame»,Oslo\n2,,Rome",
    `MAILER_KEY=«${random(20)}» sort_key=${random(20)}`,
    "Authorization: Bearer «sesame»",
    "INFO api key: «abcd1234», generated password is «Xk9fj2Lq»",
    "dial app:«sesame»@tcp(db:3306)/shop",
    `GET /maps?key=«${random(20)}»`,
    "refresh_token: rotated for user 7",
    "Unexpected token: '}'",
    "join b on a.token = b.token where password = crypt($1, salt) and secret = :secret",
    "invalid token: signature mismatch",
    "Error: bad password: too short",
    "failed to refresh token: connection refused",
    "token: expired, has_password=true, pass=12 password=null",
    "arn:aws:secretsmanager:eu-west-1:1:secret:shop-db",
  ]);
});

Deno.test("a literal under a credential's name is masked in config files", () => {
  check("config", [
    "environment:\n  POSTGRES_PASSWORD: «correct horse» # old\n  POSTGRES_USER: app",
    '  - MYSQL_ROOT_PASSWORD=«root»\n  - "REDIS_PASS=«abc»"',
    "DB_PASSWORD: ${DB_PASSWORD:-«fallback»}",
    "- name: SMTP_PASSWORD\n  value: «sesame»",
    '[{"name": "API_TOKEN", "value": "«abc»"}]',
    'variable "db_password" {\n  type = string\n  default = "«abc»"\n}',
    "secret: |\n  «one»\n  «two»\nnext: 1",
    '<password>«abc»</password><add key="ApiKey" value="«abc»"/>',
    "spring.datasource.password = «a#b»\r\nport=1",
    "requirepass «sesame»\nENV API_TOKEN «abc»",
    'command: ["redis-server", "--requirepass", "«abc»"]',
    'password = random_password.db.result\nprivate_key: certs/a.key\n"jsonwebtoken": "^9.0.2"',
    "args:\n  - --db-password\n  - «abc»",
    "kind: Service\n---\nkind: Secret\ndata:\n  url: «YWJj»\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  url: abc",
    "token: ${{ secrets.NPM_TOKEN }}\npassword: ${DB_PASSWORD}\nsecret = var.secret\nid-token: write",
    "password:\n  min_length: 8\nexistingSecret: shop-db\nsecretName: tls\nsecrets:\n  - db_password\n  - other",
    "# The token is read from the vault\nproxy_pass http://app;\npassword: {{ .Values.password }}",
  ]);
});

Deno.test("ordinary code and prose stay, and a generated literal in them does not", () => {
  check("code", [
    "const token = await getToken(user); let password: string = form.password; if (token === 'a1b2c3d4e5') {}",
    'login(user, password=password2, token=tokens[0]); ACCESS_TOKEN = "access_token"; print("Password: " + x1)',
    'GRANT_TOKEN = "urn:oauth2:token"; headers = {"Authorization": f"Bearer {token}"}; token = `${a1}.${b2}`',
    `const apiKey = "«${random(20)}»"; password := "«Tr0ub4dor&3»"; SECRET: str = '«${random(12)}»'`,
  ]);
  check("config_code", [`SECRET_KEY = "«plain words»"\nTOKEN = os.environ["TOKEN"]\ndefine('DB_PASSWORD', '«abc»');`]);
  check("prose", [
    "The password: ask Ada. Our secret = hard work. Token: 2031-plan",
    "```yaml\npassword: «Xk9fj2Lq7»\ntoken: example\n```\nThe token: plan2031b",
    `export DB_PASSWORD=«${random(14)}»`,
  ]);
});

Deno.test("no line of a private key is left, in any form or excerpt", () => {
  const forms = [
    (lines) => lines.join("\n"),
    (lines) => "The key:\r\n" + lines.map((line) => `    ${line}`).join("\r\n"),
    (lines) => lines.map((line) => `> ${line}`).join("\n"),
    (lines) => lines.map((line) => `  "${line}\\n" +`).join("\n"),
    (lines) => lines.map((line) => `2031-04-17T10:00:00Z app[7]: ${line}`).join("\n"),
    (lines) => JSON.stringify({ pem: lines.join("\n") }).replaceAll("/", "\\/"),
    (lines) => lines.map((line) => `level=info msg=${line}`).join("\n"),
    (lines) => lines.map((line) => `| ${line} |`).join("\n"),
    (lines) => JSON.stringify(JSON.stringify(lines.join("\n"))),
  ];
  for (const pem of [privateKey(), privateKey("rsa", "pkcs1"), privateKey("ec", "sec1"), privateKey("ed25519")]) {
    const lines = pem.split("\n");
    const excerpts = [
      lines,
      lines.slice(1),
      lines.slice(0, -1),
      lines.slice(1, -1),
      lines.slice(-2),
      lines.slice(3, 9),
    ];
    const texts = [
      ...excerpts.flatMap((excerpt) => forms.map((form) => form(excerpt))),
      lines.join(" "),
      lines.join(""),
    ];
    for (const text of texts) {
      for (const content of ["records", "prose"]) {
        const masked = masker.text(text, content).replaceAll("\\/", "/");
        for (const line of bodyOf(pem)) assert.ok(!masked.includes(line.slice(0, 12)), `${line} in ${masked}`);
        assert.equal(masked.split("\n").length, text.split("\n").length);
      }
    }
    assert.match(masker.text(encodeURIComponent(pem)), /^[^*]{1,50}\*{3}$/);
    assert.equal(masker.text(`data ${btoa(pem)} end`), "data *** end");
    assert.equal(masker.text(`app: ${lines[1]}`, "records"), "app: ***");
  }
});

Deno.test("a public key stays", () => {
  const pem = generateKeyPairSync("rsa", { modulusLength: 2048 }).publicKey.export({ type: "spki", format: "pem" });
  for (const content of KINDS) check(content, [pem, bodyOf(pem).join("\n")]);
});

Deno.test("rows and job data are masked by the names of their columns and fields", () => {
  const columns = ["id", "api_token", "token_count", "password_changed_at", "idempotency_key", "extra"];
  const row = (secret) => [1, secret, "12345", "2031-04-17", random(20), `{"password": "${secret}"}`];
  assert.deepEqual(masker.data({ columns, rows: [row("abc")] }, "records"), { columns, rows: [row("***")] });
  const settings = (secret) => ({ columns: ["key", "value"], rows: [["smtp_password", secret], ["theme", "dark"]] });
  assert.deepEqual(masker.data(settings("abc"), "records"), settings("***"));
  const job = (secret) => ({
    data: { db: { password: secret, user: "a" }, accessToken: [secret], token: null, pw: "" },
  });
  assert.deepEqual(masker.data(job("abc"), "records"), job("***"));
  assert.deepEqual(masker.data({ [TOKENS.github]: 1 }), { "***": 1 });
});

Deno.test("a known secret that could be a word is masked only where it stands as a credential", () => {
  const knowing = new Masker();
  for (const secret of ["postgres", "5432", "my_app", "hunter2"]) knowing.add(secret);
  check("prose", [
    "postgres postgres:16 /var/lib/postgres port 5432 of my_app",
    'password authentication failed for user "postgres"',
    "postgres://postgres:«postgres»@db:5432/postgres",
    'POSTGRES_PASSWORD=«postgres», and the password is "«my_app»"',
    "got «hunter2» back",
  ], knowing);
});

Deno.test("masking keeps the number of lines, and no text before a token hides it", async () => {
  const pieces = ["password", "token", "=", ": ", '"', "'", "\\", "\n", " ", "|", "a1", "://", "@", TOKENS.stripe];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((parts) => parts.join(""));
  await fc.assert(
    fc.property(texts, fc.constantFrom(...KINDS), (text, content) => {
      const masked = masker.text(`${text} ${TOKENS.github}`, content);
      assert.equal(masked.split("\n").length, text.split("\n").length);
      assert.ok(!masked.includes(TOKENS.github));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a mask is told from the other uses of three asterisks", () => {
  const masks = [
    "***",
    "set k = '***'",
    "a: ***\nb: 1",
    "use *** or *** today",
    "x://a:***@h x://b:***@h",
    "a=***,b=***",
  ];
  assert.deepEqual(masks.filter((text) => !holdsMask(text)), []);
  const others = [
    "***Note*** this",
    "a\n\n***\n\nb",
    "/*** x ***/",
    "make: *** [all] Error 1",
    "*** DRAFT ***",
    "****",
  ];
  assert.deepEqual(others.filter(holdsMask), []);
  assert.equal(unmasked("Rotate *** today", "Rotate abc today"), "Rotate abc today");
  assert.equal(unmasked("Drop ***", "Rotate abc"), "Drop ***");
});
