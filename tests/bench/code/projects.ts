// Real projects from the package registries, on which the code tools are measured.
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { INSTALLED, runProgram } from "../../harness.ts";

const FOLDER = join(INSTALLED, "code-projects");
const GO_MODULES = {
  echo: "github.com/labstack/echo/v4@v4.13.3",
  bbolt: "go.etcd.io/bbolt@v1.4.0",
  fasthttp: "github.com/valyala/fasthttp@v1.58.0",
};
const PYTHON_PACKAGES = { rich: "rich==13.9.4" };
// These publish their TypeScript source, in src/.
const NPM_PACKAGES = {
  rxjs: "rxjs@7.8.1",
  mobx: "mobx@6.13.5",
  "query-core": "@tanstack/query-core@5.62.0",
  "redux-toolkit": "@reduxjs/toolkit@2.5.0",
  "apollo-server": "@apollo/server@4.11.2",
};

/** The folder of a project's source, which is fetched once. */
export async function project(name: string) {
  const folder = join(FOLDER, name);
  if (existsSync(folder)) return folder;
  mkdirSync(FOLDER, { recursive: true });
  if (name in GO_MODULES) {
    const env = { GOMODCACHE: join(FOLDER, "go"), GOFLAGS: "-modcacherw" };
    const { Dir } = JSON.parse(await output("go", ["mod", "download", "-json", GO_MODULES[name]], { env }));
    cpSync(Dir, folder, { recursive: true });
  } else if (name in PYTHON_PACKAGES) {
    await output("python3", [
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-deps",
      "--target",
      folder,
      PYTHON_PACKAGES[name],
    ]);
  } else {
    const archive = (await output("npm", ["pack", "--silent", NPM_PACKAGES[name]])).trim();
    await output("tar", ["xzf", archive, `--one-top-level=${name}`, "--strip-components=2", "package/src"]);
  }
  return folder;
}

/** What a program prints. */
export async function output(program: string, args: string[], options: Deno.CommandOptions = {}) {
  const { code, stdout, stderr } = await runProgram(program, args, { cwd: FOLDER, ...options });
  if (code !== 0) throw new Error(`${program} failed: ${stderr}`);
  return stdout;
}

/** The folder of Python's library, with some pinned packages installed. */
export async function pythonLibrary(pins: string[]) {
  const prefix = join(INSTALLED, "code-search");
  const packages = ["python=3.13", ...pins.map((pin) => pin.replace("fastapi", "fastapi-core"))];
  if (!existsSync(prefix)) {
    await output("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", ...packages], { cwd: INSTALLED });
  }
  return Deno.realPathSync(join(prefix, "lib/python3.13"));
}
