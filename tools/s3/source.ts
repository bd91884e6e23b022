import { Buffer } from "node:buffer";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { configSecret, type Host, type InputOf, sourceKeys } from "#sdk";
import { type Endpoint, endpointFrom } from "#clients/http/mod.ts";

/** An S3 service and its keys, as plain data for a sandbox. With no keys, requests are anonymous. */
export interface S3Source {
  endpoint: Endpoint;
  region: string;
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  /** When temporary keys end, in milliseconds since 1970, if that is known. */
  keysExpire?: number;
}

const { url, ca, write } = sourceKeys;

/** The keys of `[s3.NAME]`. */
export const s3Keys = {
  url,
  ca,
  write,
  region: z.string().optional(),
  access_key: z.string().optional(),
  secret_key: configSecret.optional(),
  token: configSecret.optional().describe("The session token of temporary keys"),
};

/** Fills in a source from the usual variables. With a region and no address, it is Amazon's. */
export function resolveS3(keys: InputOf<typeof s3Keys>, host: Host): S3Source {
  const region = keys.region ?? host.env("AWS_REGION") ?? host.env("AWS_DEFAULT_REGION");
  const url = keys.url ?? host.env("S3_ENDPOINT") ?? host.env("AWS_ENDPOINT_URL_S3") ?? host.env("AWS_ENDPOINT_URL") ??
    (region && `https://s3.${region}.amazonaws.com`);
  const endpoint = endpointFrom({ service: "S3", variable: "S3_ENDPOINT" }, { url, ca: keys.ca }, host);
  // A signature does not reveal the secret key, so keys from the variables may be used for any source.
  const accessKeyId = (keys.access_key ?? host.env("AWS_ACCESS_KEY_ID"))?.trim();
  const secretAccessKey = (keys.secret_key ?? host.env("AWS_SECRET_ACCESS_KEY"))?.trim();
  const sessionToken = (keys.token ?? (keys.access_key ? undefined : host.env("AWS_SESSION_TOKEN")))?.trim();
  for (const secret of [secretAccessKey, sessionToken]) host.secret(secret);
  if (!accessKeyId !== !secretAccessKey || /[^ -~]/.test(`${accessKeyId}${sessionToken}${region}`)) {
    const remedy = `Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or "access_key" and "secret_key"`;
    throw new ToolError("unavailable", "One of the keys of S3 is missing or mistyped", remedy);
  }
  const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined;
  const stated = keys.token ? undefined : host.env("AWS_CREDENTIAL_EXPIRATION") ?? host.env("AWS_SESSION_EXPIRATION");
  const keysExpire = sessionToken ? expiryIn(sessionToken) ?? (Date.parse(stated ?? "") || undefined) : undefined;
  return { endpoint: { ...endpoint, headers: {} }, region: region ?? "us-east-1", credentials, keysExpire };
}

/** MinIO's session token is a JWT, which states its own end. Amazon's is opaque. */
function expiryIn(token: string): number | undefined {
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  return Number(/"exp":"?(\d+)/.exec(claims)?.[1]) * 1000 || undefined;
}
