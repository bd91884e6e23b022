// A private certificate authority, made with openssl: tests that use it pass `needing("openssl")`.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "../harness.ts";

const NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"];
const LOOPBACK = "subjectAltName=DNS:localhost,IP:127.0.0.1,IP:::1";

/** The paths of PEM files. */
export interface Certificates {
  ca: string;
  /** The server's, good for localhost, 127.0.0.1 and ::1. */
  cert: string;
  key: string;
  clientCert: string;
  clientKey: string;
}

/** Writes an authority, and a server's and a client's certificate from it, into a folder that the caller removes. */
export async function makeCertificates(folder: string, { days = 30 } = {}): Promise<Certificates> {
  mkdirSync(folder, { recursive: true });
  const make = async (name: string, ...more: string[]) => {
    const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`, "-subj", `/CN=toolbox test ${name}`];
    const args = ["req", "-x509", "-config", "/dev/null", ...NEW_KEY, "-days", String(days), ...files, ...more];
    const { code, stderr } = await runProgram("openssl", args, { cwd: folder });
    assert.equal(code, 0, stderr);
  };
  const signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"];
  await make("ca", "-addext", "basicConstraints=critical,CA:TRUE", "-addext", "keyUsage=keyCertSign");
  await make("server", ...signed, "-addext", "extendedKeyUsage=serverAuth", "-addext", LOOPBACK);
  await make("client", ...signed, "-addext", "extendedKeyUsage=clientAuth");
  const [ca, cert, key, clientCert, clientKey] = ["ca.pem", "server.pem", "server.key", "client.pem", "client.key"]
    .map((name) => join(folder, name));
  return { ca, cert, key, clientCert, clientKey };
}

/** The server's certificate and key as text, which is how Deno.serve and node:tls take them. */
export function serverPem({ cert, key }: Certificates) {
  return { cert: readFileSync(cert, "utf8"), key: readFileSync(key, "utf8") };
}
