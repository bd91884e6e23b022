// Made-up secrets. They are put together at run time, so that no scanner takes this file for a leak.
import { createHash, generateKeyPairSync } from "node:crypto";

/** Letters and digits that look random, and are the same on each run. */
export function random(length: number, seed = "") {
  return createHash("shake256", { outputLength: length * 2 }).update(seed + length).digest("base64")
    .replace(/[+/=]/g, "").slice(0, length);
}

const base64url = (value) =>
  new TextEncoder().encode(JSON.stringify(value)).toBase64({ alphabet: "base64url", omitPadding: true });

export const TOKENS = {
  aws: "AKIA" + random(16).toUpperCase(),
  google: "AIza" + random(35),
  stripe: "sk_" + "live_" + random(24),
  webhook: "whsec_" + random(32),
  github: "ghp_" + random(36),
  gitlab: "glpat-" + random(20),
  slack: "xoxb-" + "2048163264-1024204840-" + random(24),
  anthropic: "sk-ant-" + "api03-" + random(93) + "AA",
  sendgrid: "SG." + random(22) + "." + random(43),
  jwt: `${base64url({ alg: "HS256" })}.${base64url({ sub: "ada" })}.${random(43)}`,
  // Only secretlint knows these.
  linear: "lin_api_" + random(40),
  shopify: "shpat_" + random(32),
  figma: "figd_" + random(44),
};

/** A new private key in PEM. */
export function privateKey(kind = "rsa", type = "pkcs8"): string {
  const options = { rsa: { modulusLength: 2048 }, ec: { namedCurve: "P-256" } }[kind];
  return generateKeyPairSync(kind, options).privateKey.export({ type, format: "pem" }).trim();
}

/** The lines between a PEM text's header and footer. */
export function bodyOf(pem: string) {
  return pem.split("\n").filter((line) => !line.startsWith("-----"));
}
