// Clients start a user's server in the home folder. Such a server takes its project from the client's MCP roots.
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/server";
import { Calls } from "#host/calls/call.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import { projectFolders } from "#host/config/workspace.ts";

/** A client that declares roots and never gives them must not hold up its first call for long. */
const ROOTS_TIMEOUT_MS = 5_000;

/** The calls of a server, in the folders that its client has open. */
export class ClientProject {
  #current: Promise<Calls>;
  #folders: string[] = [];
  #isStale = true;
  /** The calls for earlier roots stay open, because one may still be running. */
  #all: Calls[];

  /** `catalogIn` configures the toolsets for some folders, of which the first is the project. */
  constructor(
    first: Calls,
    private catalogIn: (folders: string[]) => Promise<Catalog>,
    private onerror: (error: Error) => void,
  ) {
    [this.#current, this.#all] = [Promise.resolve(first), [first]];
  }

  /** Follows the roots of a server's client. The result gives the calls in force. */
  follow(server: Server): () => Promise<Calls> {
    server.setNotificationHandler("notifications/roots/list_changed", () => void (this.#isStale = true));
    return () => {
      if (this.#isStale && server.getClientCapabilities()?.roots) {
        this.#isStale = false;
        this.#current = this.#current.then((calls) => this.#moved(server, calls));
      }
      return this.#current;
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((calls) => calls.close()));
  }

  async #moved(server: Server, calls: Calls): Promise<Calls> {
    try {
      const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
      const folders = projectFolders(roots.filter(({ uri }) => isLocal(uri)).map(({ uri }) => fileURLToPath(uri)));
      if (folders.join("\0") === this.#folders.join("\0")) return calls;
      const moved = new Calls(await this.catalogIn(folders));
      this.#folders = folders;
      this.#all.push(moved);
      return moved;
    } catch (error) {
      this.onerror(error as Error);
      return calls;
    }
  }
}

function isLocal(uri: string): boolean {
  return /^file:\/\/(localhost)?\//.test(uri);
}
