import { Calls } from "#host/calls/call.ts";
import { Catalog } from "#host/catalog/catalog.ts";
import type { Token } from "#host/config/options.ts";
import { Allowance } from "./allowance.ts";
import { Cancellations } from "./cancellations.ts";

/** What the server holds for one token: sandboxes, caches and limits that no other token shares. */
export interface Member {
  calls: Calls;
  allowance: Allowance;
  cancellations: Cancellations;
  /** Its requests that are under way. */
  open: number;
}

/** The tokens that have called this server. */
export class Members {
  #byId = new Map<string, Member>();

  constructor(private server: Catalog, private perMinute: number) {}

  of(token: Token): Member {
    if (!this.#byId.has(token.id)) {
      const { toolsets, config, options } = this.server;
      const calls = new Calls(new Catalog(toolsets, config, options, { face: "http", token }));
      this.#byId.set(token.id, {
        calls,
        allowance: new Allowance(this.perMinute),
        cancellations: new Cancellations(),
        open: 0,
      });
    }
    return this.#byId.get(token.id)!;
  }

  /** Whether any has a call under way. */
  get busy(): boolean {
    return this.#byId.values().some(({ calls }) => calls.busy);
  }

  async close(): Promise<void> {
    await Promise.all(this.#byId.values().map(({ calls }) => calls.close()));
  }
}
