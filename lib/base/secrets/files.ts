// The rules for secret files, which the host, code search, recall and workflows all use.

import { basename, dirname, sep } from "node:path";
import { ToolError } from "../errors.ts";
import { contentOf, originalName } from "./content.ts";
import { certaintyOf } from "./names.ts";

/** Secret files, and folders in which everything is secret. */
const SECRET_PLACES = [
  /^\.env/,
  /^\.(ssh|git|gnupg|aws|azure|kube|secrets|password-store|terraform\.d)$/,
  /^(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|ssh_host_\w+_key)$/,
];
const SECRET_FILES = [
  /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|kubeconfig)$/,
  /\.env\.(dev|development|test|staging|stage|secrets?)$|^\.(flaskenv|dev\.vars)$/,
  /\.(tfstate|tfvars|tfvars\.json|tfplan)$|^(\.terraformrc|credentials\.tfrc\.json)$/,
  /^[._](netrc|pgpass|npmrc|pypirc|git-credentials|my\.cnf|mylogin\.cnf|pg_service\.conf|s3cfg|boto|dockercfg)$/,
  /^(\.vault[-_](token|pass(word)?)(\.txt)?|\.?htpasswd|\.credentials|\.authinfo|pgpass\.conf|rclone\.conf)$/,
  /^kubeconfig([._-][\w-]+)?\.(ya?ml|json|conf)$|^kubeconfig$|^\.\w{1,12}_history$/,
  /^(\.?mcp|\.claude|claude_desktop_config|mcp_config|application_default_credentials)\.json$/,
  /^\.?(secrets?|credentials?|htpasswd)(\.[\w-]+)?\.(json|ya?ml|toml|ini|txt|xml|properties|csv|conf|cfg)$/,
  /^(service[-_]?account|client_secret).*\.json$/,
];
const SECRET_PATHS = /\/(\.docker\/config\.json|\.config\/gh\/hosts\.yml|\.config\/gcloud\/.*|\.m2\/settings\.xml)$/;

/** How much of a file `secretKindOf` needs. */
export const SNIFFED_BYTES = 8_192;

const KEY_HEADER = /-{4,5} ?BEGIN [A-Z\d ]{0,30}PRIVATE KEY|PuTTY-User-Key-File/;
// What tools write above a key: OpenSSL's attributes, and other PEM blocks, such as the key's certificate.
const KEY_PREAMBLE =
  /^(|Bag Attributes.*|Key Attributes.*|(localKeyID|friendlyName):.*|(subject|issuer)=.*|-{5}.*|[\w+/=]+)$/;

/** Whether a real path is closed to all tools: a well-known credential file, or anything in toolbox's `own` folders. */
export function isSecretPath(path: string, own: string[]): boolean {
  // Some file systems ignore letter case.
  const lower = path.toLowerCase();
  const names = [basename(lower), originalName(lower)];
  return SECRET_FILES.some((secret) => names.some((name) => secret.test(name))) || SECRET_PATHS.test(lower) ||
    [...lower.split(sep), names[1]].some((name) => SECRET_PLACES.some((secret) => secret.test(name))) ||
    own.some((ours) => (lower + sep).startsWith(ours.toLowerCase().replace(/\/?$/, sep)));
}

/** Recognizes a secret file by the start of its text, and returns its kind, such as "a private key". */
export function secretKindOf(path: string, text: string): string | undefined {
  const start = text.slice(0, SNIFFED_BYTES).replace(/^\ufeff/, "");
  const content = contentOf(path);
  if (isKeyFile(start, content === "prose")) return "a private key";
  if (isLoneCredential(path, start)) return "credentials";
  if (content !== "config") return undefined;
  if (/"terraform_version":/.test(start) && /"lineage":/.test(start)) return "Terraform's state";
  const kinds = [...start.matchAll(/^(?:kind| {0,4}"kind"): *["']?(\w+)/gm)].map(([, kind]) => kind);
  const isOnly = (kind: string): boolean => kinds.length > 0 && kinds.every((other) => other === kind);
  if (isOnly("Config") && /^ *"?clusters"?:/m.test(start)) return "a kubeconfig";
  // If a Secret is among other objects or in a Helm template, the file can be read with the Secret's data masked.
  return isOnly("Secret") && !start.includes("{{") ? "a Kubernetes Secret" : undefined;
}

/** The error for a file that holds credentials. */
export function secretRefusal(path: string): ToolError {
  return new ToolError(
    "denied",
    `${path} is refused, because it may contain secrets or toolbox's own state`,
    "No --root allows it; copy what is safe to another file",
  );
}

/** A note or a log that quotes a key is not a key file. It can be read, with the key masked. */
function isKeyFile(start: string, hasHeadings: boolean): boolean {
  if (/^\s*\{/.test(start) && /"type":\s*"service_account"/.test(start) && /"private_key":\s*"-----BEGIN/.test(start)) {
    return true;
  }
  const header = start.search(KEY_HEADER);
  if (header < 0) return false;
  const above = start.slice(0, header).split("\n").map((line) => line.trim());
  return above.pop() === "" && above.every((line) => KEY_PREAMBLE.test(line) || !hasHeadings && line.startsWith("#"));
}

/** Whether a file contains just one password, as a Docker secret does. Source folders can have the same names. */
function isLoneCredential(path: string, start: string): boolean {
  const name = originalName(path).replace(/\.txt$/, "");
  if (/^(secrets|credentials)$/.test(name)) return !start.startsWith("#!");
  const isNamed = certaintyOf(name) !== undefined || /^(secrets?|credentials)$/i.test(basename(dirname(path)));
  return isNamed && !/.\.(?!secret$|token$|password$)/.test(name) && /^\S+$/.test(start.trim());
}
