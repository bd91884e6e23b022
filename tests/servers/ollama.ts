// Real Ollama on a free loopback port.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALLED, needingFiles, runProgram } from "../harness.ts";
import { ServerProcess } from "./process.ts";

const PROGRAM = join(INSTALLED, "ollama/bin/ollama");
const IMPORTED = join(INSTALLED, "ollama-models");

/** Options for a test that needs Ollama, and these models from `ollama_import` of scripts/install/ollama.bash. */
export function needingOllama(...models: string[]) {
  const manifests = models.map((name) => join(IMPORTED, "manifests/registry.ollama.ai/library", name, "latest"));
  return needingFiles(PROGRAM, ...manifests);
}

/** Starts a daemon that has the imported models, in a store of its own. Use `await using`. */
export async function startOllama(variables = {}) {
  const env = { OLLAMA_NO_CLOUD: "1", OLLAMA_NOPRUNE: "1", OLLAMA_HOST: "", OLLAMA_MODELS: "", ...variables };
  const server = await ServerProcess.start({
    program: PROGRAM,
    args: () => ["serve"],
    env,
    prepare({ port, folder }) {
      Object.assign(env, { OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_MODELS: join(folder, "models") });
      linkImported(env.OLLAMA_MODELS);
    },
    ready: async ({ port }) => (await (await fetch(`http://127.0.0.1:${port}/api/version`)).json()).version,
  });
  return Object.assign(server, {
    url: `http://${env.OLLAMA_HOST}`,
    /** Makes a model from the text of a Modelfile, for this daemon alone. */
    async create(name: string, modelfile: string) {
      const file = join(server.folder, `${crypto.randomUUID()}.modelfile`);
      writeFileSync(file, modelfile);
      const options = { clearEnv: true, env: { ...env, HOME: server.folder } };
      const { code, stderr } = await runProgram(PROGRAM, ["create", name, "-f", file], options);
      assert.equal(code, 0, stderr);
    },
  });
}

function linkImported(store: string) {
  mkdirSync(join(store, "blobs"), { recursive: true });
  if (!existsSync(join(IMPORTED, "manifests"))) return;
  cpSync(join(IMPORTED, "manifests"), join(store, "manifests"), { recursive: true });
  for (const blob of readdirSync(join(IMPORTED, "blobs"))) {
    symlinkSync(join(IMPORTED, "blobs", blob), join(store, "blobs", blob));
  }
}
