import { AwsV4Signer } from "aws4fetch";
import type { ParentNode } from "domhandler";
import { DomUtils, parseDocument } from "htmlparser2";
import { type ErrorCode, ToolError } from "#base/errors.ts";
import { type Deadline, describe, type HttpReply, readText, send, statusError } from "#clients/http/mod.ts";
import { adviceOnAddress, describePlace, escape, pathOf, percent, type Place } from "./place.ts";
import { addressInRegion } from "./regions.ts";
import type { S3Source } from "./source.ts";

/** What a request needs of a tool's context. */
export type Call = Deadline & { settings: S3Source };

/** A request for a bucket or an object or, without `place`, for the service itself. */
export interface S3Request {
  place?: Place;
  method?: string;
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer> | string;
  /** A status that the caller handles itself. */
  allows?: number;
}

/** An object as a HEAD or a GET describes it. */
export interface ObjectFacts {
  size: number;
  content_type: string | null;
  modified: string | null;
}

const LOOK_IT_UP = "Look the name up with s3_list";
const MEANINGS: [RegExp, ErrorCode, string][] = [
  [/^NoSuch(Bucket|Key)/, "not_found", LOOK_IT_UP],
  [/Skewed/, "denied", "Set this machine's clock"],
  [/AccessKey|Signature|Token/, "denied", "Check the access key and the secret key, and that any proxy passes Host on"],
  [/AccessDenied/, "denied", "Check the keys, and what their policy allows"],
  [/Redirect|AuthorizationHeaderMalformed|Region/, "unavailable", `Set "region" and "url" to the bucket's own`],
];
const UPLOAD_TIMEOUT_MS = 600_000;
const WRONG_REGION_STATUSES = [301, 307, 400];

// A proxy may or may not remove its base path before the server checks the signature. The only way to know is to try.
const signsBasePath = new Map<string, boolean>();
/** The region that a service has named for a bucket, where that is not the configured one. */
const bucketRegions = new Map<string, string>();

function bucketId({ endpoint }: S3Source, place?: Place): string {
  return `${endpoint.url}/${place?.bucket ?? ""}`;
}

/** A source as it serves one bucket: with that bucket's region and address. */
function sourceFor(source: S3Source, place?: Place): S3Source {
  const region = bucketRegions.get(bucketId(source, place));
  if (!region) return source;
  return { ...source, region, endpoint: { ...source.endpoint, url: addressInRegion(source.endpoint.url, region)! } };
}

/** Remembers the region that a refusal names. Returns false if it names none, or the one that was already used. */
function learnRegion({ status, headers }: HttpReply, source: S3Source, place?: Place): boolean {
  const region = headers.get("x-amz-bucket-region") ?? "";
  const isRefusal = WRONG_REGION_STATUSES.includes(status);
  if (!isRefusal || !/^[\w-]{1,40}$/.test(region) || region === sourceFor(source, place).region) return false;
  if (!addressInRegion(source.endpoint.url, region)) {
    throw new ToolError("unavailable", `The bucket is in the region ${region}`, `Set "region" to that`);
  }
  bucketRegions.set(bucketId(source, place), region);
  return true;
}

/** Sends a signed request. Any status but a success, or the one that it `allows`, is an error. */
export async function request(asked: S3Request, call: Call): Promise<HttpReply> {
  const { endpoint } = call.settings;
  const known = signsBasePath.get(endpoint.url);
  let withBase = known ?? false;
  let response = await sendSigned(asked, withBase, call);
  // A request that was refused has changed nothing, so it may be signed another way.
  if (learnRegion(response, call.settings, asked.place)) {
    await response.body.cancel();
    response = await sendSigned(asked, withBase, call);
  }
  if (response.status === 403 && known === undefined && new URL(endpoint.url).pathname !== "/") {
    await response.body.cancel();
    response = await sendSigned(asked, withBase = true, call);
  }
  if (!response.ok && response.status !== asked.allows) throw await refusal(response, asked.place, call);
  signsBasePath.set(endpoint.url, withBase);
  return response;
}

async function sendSigned(asked: S3Request, withBase: boolean, call: Call): Promise<HttpReply> {
  const { place, method = "GET", query = {}, body } = asked;
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = pairs.map(([name, value]) => `${name}=${escape(String(value))}`).join("&");
  const path = `${place ? pathOf(place) : "/"}${search && `?${search}`}`;
  const source = sourceFor(call.settings, place);
  const signed = await signerFor(source, { path, withBase }, { method, headers: asked.headers })?.sign();
  const headers = signed ? Object.fromEntries(signed.headers) : asked.headers;
  const idleTimeoutMs = body ? UPLOAD_TIMEOUT_MS : undefined;
  return send(source.endpoint, { path, method, headers, body, idleTimeoutMs, keepsRedirect: true }, call);
}

function signerFor(
  { endpoint, region, credentials }: S3Source,
  { path, withBase }: { path: string; withBase?: boolean },
  options: { method?: string; headers?: Record<string, string>; signQuery?: boolean },
): AwsV4Signer | undefined {
  const url = (withBase ? endpoint.url : new URL(endpoint.url).origin) + path;
  return credentials && new AwsV4Signer({ ...credentials, ...options, url, region, service: "s3" });
}

/** A presigned link to an object. Call it after another request, which finds the right region and signing path. */
export async function presign(place: Place, seconds: number, configured: S3Source): Promise<string> {
  const source = sourceFor(configured, place);
  const { url } = source.endpoint;
  const target = { path: `${pathOf(place)}?X-Amz-Expires=${seconds}`, withBase: signsBasePath.get(url) };
  const signed = await signerFor(source, target, { signQuery: true })?.sign();
  if (!signed) {
    throw new ToolError("denied", "A link cannot be signed without keys", "Set the access key and the secret key");
  }
  // The link must contain the session token and the access key, and masking would break it. The token is a secret, and
  // so is an access key that is also the password, as in a new MinIO. Escaping one letter avoids the mask, and makes no
  // difference to the server.
  const search = signed.url.search.replace(/(?<=X-Amz-(?:Credential|Security-Token)=)\w/g, percent);
  return url + pathOf(place) + search;
}

/** The facts of an object that must be there. */
export async function requireObject(place: Place, call: Call): Promise<ObjectFacts> {
  const response = await request({ place, method: "HEAD", allows: 404 }, call);
  await response.body.cancel();
  if (response.ok) return factsOf(response);
  throw new ToolError("not_found", `There is no ${describePlace(place)}`, adviceOnAddress(place) ?? LOOK_IT_UP);
}

/** What the headers of a reply say of its whole object. */
export function factsOf({ headers }: HttpReply): ObjectFacts {
  return {
    size: Number(headers.get("content-range")?.split("/")[1] ?? headers.get("content-length")),
    content_type: headers.get("content-type"),
    modified: new Date(headers.get("last-modified") ?? "").toJSON(),
  };
}

/** Sends a request, and parses its reply, which must be an XML element of this name. */
export async function requestXml(root: string, asked: S3Request, call: Call): Promise<ParentNode> {
  const { endpoint } = call.settings;
  const text = await readText(endpoint, await request(asked, call));
  const [element] = childrenOf(parseDocument(text, { xmlMode: true }), root);
  if (element) return element;
  // A long operation sends status 200 early, and reports a failure in the body.
  throw explain(text, asked.place, call) ??
    new ToolError(
      "unavailable",
      `${describe(endpoint)} did not answer as S3 does`,
      "Check that it is the API's port, not a console's",
    );
}

/** The elements of a name directly inside another. */
export function childrenOf(parent: ParentNode | undefined, name: string): ParentNode[] {
  return DomUtils.getElementsByTagName(name, parent?.children ?? [], false);
}

/** The text of the first such element, or "". */
export function textOf(parent: ParentNode | undefined, name: string): string {
  return DomUtils.textContent(childrenOf(parent, name).slice(0, 1));
}

async function refusal(response: HttpReply, place: Place | undefined, call: Call): Promise<ToolError> {
  const { endpoint } = call.settings;
  const text = await readText(endpoint, response, 1024 * 1024).catch(() => "");
  return explain(text, place, call) ?? statusError(endpoint, response, text);
}

function explain(xml: string, place: Place | undefined, { settings: { endpoint } }: Call): ToolError | undefined {
  const [error] = childrenOf(parseDocument(xml, { xmlMode: true }), "Error");
  const code = textOf(error, "Code");
  if (!code) return undefined;
  const usual: [null, ErrorCode, string] = /^Invalid|^X|TooLong/.test(code)
    ? [null, "invalid_input", "Correct the arguments"]
    : [null, "unavailable", "Look at its log, and call again"];
  const [, kind, remedy] = MEANINGS.find(([codes]) => codes.test(code)) ?? usual;
  const words = [textOf(error, "Message"), textOf(error, "Endpoint")].filter(Boolean).join(" ").replace(/\.$/, "");
  return new ToolError(
    kind,
    `${describe(endpoint)} says${place ? ` of ${describePlace(place)}` : ""}: ${words} (${code})`,
    adviceOnAddress(place) ?? remedy,
  );
}
