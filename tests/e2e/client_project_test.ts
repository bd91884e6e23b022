import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Machine, Session, TOOLBOX } from "../harness.ts";

/** Starts a server in a folder, for a client that has these roots. Only the project is a root, since /tmp holds the machine. */
async function connect(machine, { cwd = machine.home, roots, env = {} }) {
  const options = {
    command: TOOLBOX,
    args: ["serve", "--structured"],
    cwd,
    env: { ...machine.env, ...env },
    stderr: "pipe",
  };
  const session = new Session(new StdioClientTransport(options), {
    capabilities: roots ? { roots: { listChanged: true } } : {},
  });
  if (roots) {
    session.client.setRequestHandler(
      "roots/list",
      () => ({ roots: roots.map((path) => ({ uri: pathToFileURL(path).href })) }),
    );
  }
  await session.client.connect(session.transport);
  return Object.assign(session, { [Symbol.asyncDispose]: () => session.client.close() });
}

/** The function that a server's project defines, or undefined if it has no project. */
async function definedIn(session) {
  return /launch_\w+/.exec((await session.call("code_search", { query: "launch" })).text)?.[0];
}

Deno.test("a server that starts in the home folder takes its project from the client", async (t) => {
  await using machine = new Machine();
  const other = join(machine.root, "other one");
  machine.write("main.py", "def launch_rocket(): pass\n");
  machine.write(join(other, "main.py"), "def launch_boat(): pass\n");
  machine.write(join(machine.home, "main.py"), "def launch_private(): pass\n");

  await t.step("by its roots, which may change", async () => {
    const roots = ["/", machine.home, machine.project];
    await using session = await connect(machine, { roots });
    assert.equal(await definedIn(session), "launch_rocket");
    roots.splice(0, roots.length, other);
    await session.client.sendRootsListChanged();
    assert.equal(await definedIn(session), "launch_boat");
  });

  await t.step("by its workspace variable", async () => {
    await using session = await connect(machine, { env: { CLAUDE_PROJECT_DIR: other } });
    assert.equal(await definedIn(session), "launch_boat");
  });

  await t.step("never the home folder, or one that holds it", async () => {
    await using session = await connect(machine, {
      roots: [machine.root],
      env: { WORKSPACE_FOLDER_PATHS: machine.home },
    });
    assert.equal(await definedIn(session), undefined);
  });

  await t.step("one that starts in a project keeps it", async () => {
    await using session = await connect(machine, {
      cwd: machine.project,
      roots: [other],
      env: { CLAUDE_PROJECT_DIR: other },
    });
    assert.equal(await definedIn(session), "launch_rocket");
  });
});
