import { sep } from "node:path";
import { isInside } from "./paths.ts";

const SECRET_NAMES = [
  /^\.env/,
  /^\.(ssh|git|gnupg|aws|kube|netrc|pgpass|npmrc|pypirc|git-credentials)$/,
  /^(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|ssh_host_\w+_key)$/,
];
const SECRET_FILES = /(\.(env|pem|key|p12|pfx|ppk|jks)|\/\.docker\/config\.json)$/;

/** Whether a real path is one that no tool gets: credentials by their usual names, or anything in `own`. */
export function isSecretPath(path: string, own: string[]): boolean {
  // Some file systems ignore letter case.
  const lower = path.toLowerCase();
  return SECRET_FILES.test(lower) ||
    lower.split(sep).some((name) => SECRET_NAMES.some((secret) => secret.test(name))) ||
    own.some((ours) => isInside(lower, ours.toLowerCase()));
}

/** Whether the start of a file shows it to be a private key, whatever its name. */
export function isPrivateKey(start: string): boolean {
  return /^\s*(-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File)|"private_key":\s*"-----BEGIN/.test(start);
}
