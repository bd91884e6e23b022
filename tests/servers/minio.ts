// A real MinIO on loopback, with curl as a second client of it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { freePort, INSTALLED, needing, runProgram } from "../harness.ts";
import { ServerProcess } from "./process.ts";

const MINIO = join(INSTALLED, "minio/bin/minio");
export const S3_KEYS = { AWS_ACCESS_KEY_ID: "tester", AWS_SECRET_ACCESS_KEY: "s3-secret-41be07c9" };

/** The options of a test that needs MinIO. */
export const NEEDS_MINIO = needing(MINIO, "curl", "openssl");

/** Starts a server with these buckets. It has `env` for toolbox, and `curl(path, ...flags)`. Use `await using`. */
export function startMinio(...buckets: string[]) {
  return startMinioIn(undefined, ...buckets);
}

/** The same, for a server that takes only requests that are signed for this region. */
export async function startMinioIn(region: string | undefined, ...buckets: string[]) {
  const { AWS_ACCESS_KEY_ID: user, AWS_SECRET_ACCESS_KEY: password } = S3_KEYS;
  const signed = [
    "-sSf",
    "--aws-sigv4",
    `aws:amz:${region ?? "us-east-1"}:s3`,
    "-u",
    `${user}:${password}`,
    "-H",
    "x-amz-content-sha256: UNSIGNED-PAYLOAD",
  ];
  const server = await ServerProcess.start({
    program: MINIO,
    args: (
      { port },
    ) => ["server", "data", "--address", `127.0.0.1:${port}`, "--console-address", `127.0.0.1:${freePort()}`],
    env: {
      MINIO_ROOT_USER: user,
      MINIO_ROOT_PASSWORD: password,
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
      MINIO_SITE_REGION: region ?? "",
    },
    ready: async ({ port }) => (await runProgram("curl", [...signed, `http://127.0.0.1:${port}/`])).code === 0,
  });
  const url = `http://127.0.0.1:${server.port}`;
  const curl = async (path: string, ...flags: string[]) => {
    const { code, stdout, stderr } = await runProgram("curl", [...signed, ...flags, `${url}/${path}`]);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  for (const bucket of buckets) await curl(bucket, "-X", "PUT");
  return Object.assign(server, { url, curl, env: { ...S3_KEYS, S3_ENDPOINT: url } });
}
