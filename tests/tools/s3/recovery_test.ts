import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { AwsClient } from "aws4fetch";
import { addressesOf, addressInRegion } from "../../../tools/s3/regions.ts";
import { Machine, runProgram } from "../../harness.ts";
import { NEEDS_MINIO, S3_KEYS, startMinioIn } from "../../servers/minio.ts";
import { Proxy } from "../../servers/proxy.ts";

Deno.test("S3 in another region, with a lost part, and with temporary keys", NEEDS_MINIO, async (t) => {
  const [region, bucket] = ["eu-west-3", "media"];
  await using minio = await startMinioIn(region, bucket);
  await using proxy = new Proxy(minio.port);
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "s3", "--write", "s3"], { ...S3_KEYS, S3_ENDPOINT: proxy.url });

  await t.step("the region that the server names is used, for links too", async () => {
    await session.data("s3_put", { bucket, key: "a", content: "far away" });
    const { url } = await session.data("s3_presign", { bucket, key: "a" });
    assert.equal((await runProgram("curl", ["-sS", url])).stdout, "far away");
  });

  await t.step("a part that fails is sent again", async () => {
    const bytes = randomBytes(11 * 1024 * 1024);
    const secondParts = () => proxy.requests.filter((line) => line.includes("partNumber=2")).length;
    proxy.loseReplyTo = { test: (line) => line.includes("partNumber=2") && secondParts() === 1 };
    await session.data("s3_put", { bucket, key: "big", path: machine.write("big", bytes) });
    await minio.curl(`${bucket}/big`, "-o", machine.path("copy"));
    assert.deepEqual([secondParts(), Buffer.compare(readFileSync(machine.path("copy")), bytes)], [2, 0]);
  });

  await t.step("a link does not promise to outlive its temporary keys", async () => {
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = S3_KEYS;
    const reply = await new AwsClient({ accessKeyId, secretAccessKey, service: "sts", region }).fetch(minio.url, {
      headers: { "content-type": "application/x-www-form-urlencoded" },
      body: "Action=AssumeRole&Version=2011-06-15&DurationSeconds=900",
    });
    const xml = await reply.text();
    const field = (name) => new RegExp(`<${name}>(.*?)<`).exec(xml)[1];
    const env = {
      S3_ENDPOINT: minio.url,
      AWS_ACCESS_KEY_ID: field("AccessKeyId"),
      AWS_SECRET_ACCESS_KEY: field("SecretAccessKey"),
      AWS_SESSION_TOKEN: field("SessionToken"),
    };
    const { expires, shortened } = await machine.json(["s3-presign", bucket, "a", "--expires", "7d"], { env });
    assert.deepEqual([Date.parse(expires), shortened], [Date.parse(field("Expiration")), true]);
  });
});

Deno.test("only Amazon's address changes with the region, and only to one in the grant", () => {
  const amazon = "https://s3.us-east-1.amazonaws.com";
  assert.equal(addressInRegion(amazon, "eu-west-3"), "https://s3.eu-west-3.amazonaws.com");
  assert.ok(addressesOf(amazon).includes("https://s3.eu-west-3.amazonaws.com"));
  assert.equal(addressInRegion(amazon, "nowhere-1"), undefined);
  assert.deepEqual(addressesOf("http://127.0.0.1:1"), ["http://127.0.0.1:1"]);
});
