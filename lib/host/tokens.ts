import { Buffer } from "node:buffer";
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import type { Places } from "#base/places.ts";
import type { Token } from "./config/options.ts";
import { replaceFile } from "./files/replace.ts";

const BEARER = /^tbx_([0-9a-f]{16})_[\w-]{43}$/;

// Strict, so that a limit written by a later release is never ignored.
const storedToken = z.strictObject({
  version: z.literal(1),
  name: z.string(),
  id: z.string(),
  sha256: z.hex().length(64),
  created: z.string(),
  toolsets: z.array(z.string()).optional(),
  roots: z.array(z.string()).optional(),
  project: z.string().optional(),
  readOnly: z.boolean(),
  // Written only when it is set, so that a release that does not know it still takes every other token.
  systemWide: z.literal(true).optional(),
});

type StoredToken = z.output<typeof storedToken>;

/** The bearer tokens, one file each. A token has 256 random bits, so a fast hash is safe against guessing. */
export class Tokens {
  #folder: string;

  constructor(private places: Places) {
    this.#folder = join(places.data, "tokens");
  }

  list(): (Token & { created: string })[] {
    const files = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return files.flatMap((file) => this.#read(file) ?? []).sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Stores a new token's hash and limits, and returns the token. */
  async make(limits: Omit<Token, "id">): Promise<string> {
    const { name } = limits;
    if (this.list().some((token) => token.name === name)) {
      const remedy = `Choose another name, or run "toolbox token ${name} --revoke" first`;
      throw new ToolError("invalid_input", `There is a token "${name}" already`, remedy);
    }
    const id = randomBytes(8).toString("hex");
    const bearer = `tbx_${id}_${randomBytes(32).toString("base64url")}`;
    const sha256 = hashOf(bearer).toString("hex");
    const stored: StoredToken = { version: 1, ...limits, id, sha256, created: new Date().toISOString() };
    await Deno.mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await replaceFile(join(this.#folder, `${id}.json`), JSON.stringify(stored), 0o600);
    return bearer;
  }

  /** Removes a token, and what was cached for it. */
  revoke(name: string): void {
    const all = this.list();
    const named = all.filter((token) => token.name === name);
    if (named.length === 0) {
      throw new ToolError("not_found", `There is no token "${name}"`, suggest(name, all.map(({ name }) => name)));
    }
    for (const { id } of named) {
      rmSync(join(this.#folder, `${id}.json`));
      rmSync(join(this.places.cache, "tokens", id), { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** The limits of a token. They are read afresh each time, so that a revocation holds at once. */
  verify(bearer: string): Token | undefined {
    const id = BEARER.exec(bearer)?.[1];
    const stored = id === undefined ? undefined : this.#read(`${id}.json`);
    return stored && timingSafeEqual(Buffer.from(stored.sha256, "hex"), hashOf(bearer)) ? stored : undefined;
  }

  #read(file: string): StoredToken | undefined {
    try {
      const stored = storedToken.parse(JSON.parse(readFileSync(join(this.#folder, file), "utf8")));
      return file === `${stored.id}.json` ? stored : undefined;
    } catch {
      return undefined;
    }
  }
}

function hashOf(bearer: string): Buffer {
  return createHash("sha256").update(bearer).digest();
}
