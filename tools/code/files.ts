import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Context } from "#sdk";
import { readDocument } from "#engines/search/reading.ts";
import type { Selector } from "#engines/search/walk.ts";

/** The patterns of one ignore file, and the folder that they start at. */
type Rules = [folder: string, patterns: Ignore];

const NEVER_FOLDERS =
  /^(\.(?!github$|gitlab$|circleci$|ci$|config$|storybook$|husky$|devcontainer$).*|node_modules|bower_components|__pycache__)$/;
const BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|svg|psd|pdf|docx?|xlsx?|pptx?|zip|gz|tgz|bz2|xz|zst|7z|tar|jar|war|whl|class|pyc|o|a|so|dylib|dll|exe|bin|wasm|woff2?|ttf|otf|eot|mp[34]|mov|webm|wav|ogg|db|sqlite3?|parquet|npy|pkl|onnx|safetensors|mo)$/i;
const MACHINE_MADE = /([.-]min\.(m?js|css)|\.(js|css|ts)\.map|\.lock|-lock\.(json|yaml)|^go\.sum|\.log)$/i;
const RULE_NAMES = [".gitignore", ".git", "pyvenv.cfg"];
const RULE_FILE = /\/(\.gitignore|\.git|\.git\/info(\/exclude)?|pyvenv\.cfg)$/;
const MAX_IGNORE_BYTES = 1024 * 1024;
const MAX_COMPILED = 2_000;

// Compiled patterns remember their verdicts, which makes the walks after the first cheap.
const compiled = new Map<string, Ignore>();

/** Picks the files under a folder that are worth searching, as `.gitignore` files at every level say. */
export function sourceFiles(context: Context, root: string): Selector {
  const selectorWith = (rules: Rules[]): Selector => ({
    wants(path, kind) {
      const name = basename(path);
      const isUnwanted = kind === "folder"
        ? NEVER_FOLDERS.test(name)
        : [BINARY, MACHINE_MADE].some((names) => names.test(name));
      return !isUnwanted && !isIgnored(kind === "folder" ? `${path}/` : path, rules) && !context.isSecret(path);
    },
    inside: (folder, names) =>
      names.includes("pyvenv.cfg") && folder !== root
        ? { wants: () => false }
        : selectorWith([...rulesIn(folder, names), ...rules]),
  });
  const above = rulesAbove(root);
  // Whoever names an ignored folder wants it searched.
  const outermost = selectorWith(isIgnored(`${root}/`, above) ? [] : above);
  const selectors = new Map<string, Selector>();
  const selectorIn = (folder: string): Selector => {
    if (!selectors.has(folder)) {
      const outer = folder === root ? outermost : selectorIn(dirname(folder));
      const names = RULE_NAMES.filter((name) => existsSync(join(folder, name)));
      selectors.set(folder, outer.inside?.(folder, names) ?? outer);
    }
    return selectors.get(folder)!;
  };
  return {
    inside: outermost.inside,
    // A watch asks about a path at any depth, without walking to it.
    wants: (path, kind) => path.startsWith(`${root}/`) && selectorIn(dirname(path)).wants(path, kind),
    holdsRules: (path) => RULE_FILE.test(path),
    ruleFolder: ".git/info",
  };
}

/** Whether the walk of a git repository reaches a folder in it. */
export function isReached(folder: string, repository: string, context: Context): boolean {
  if (!existsSync(join(repository, ".git"))) return false;
  let [place, selector] = [repository, sourceFiles(context, repository)];
  for (const name of relative(repository, folder).split("/").filter(Boolean)) {
    selector = selector.inside?.(place, [...Deno.readDirSync(place)].map((entry) => entry.name)) ?? selector;
    if (name === ".." || !selector.wants(place = join(place, name), "folder")) return false;
  }
  return true;
}

/** The nearest file with a verdict decides. */
function isIgnored(path: string, rules: Rules[]): boolean {
  for (const [folder, patterns] of rules) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length + 1));
    if (ignored || unignored) return ignored;
  }
  return false;
}

function rulesIn(folder: string, names: string[]): Rules[] {
  return [".gitignore", ".git/info/exclude"].filter((file) => names.includes(file.split("/")[0])).flatMap(
    (file): Rules[] => {
      const reading = readDocument(join(folder, file), MAX_IGNORE_BYTES);
      if (!("text" in reading)) return [];
      if (compiled.size > MAX_COMPILED) compiled.clear();
      if (!compiled.has(reading.text)) {
        compiled.set(reading.text, ignore({ ignorecase: false, allowRelativePaths: true }).add(reading.text));
      }
      return [[folder, compiled.get(reading.text)!]];
    },
  );
}

/** The rules from a folder's parent up to the top of its repository, if it is in one that the sandbox can read. */
function rulesAbove(root: string): Rules[] {
  const rules: Rules[] = [];
  for (let folder = root; !existsSync(join(folder, ".git"));) {
    const parent = dirname(folder);
    if (parent === folder || Deno.permissions.querySync({ name: "read", path: parent }).state !== "granted") return [];
    rules.push(...rulesIn(folder = parent, [".gitignore", ".git"]));
  }
  return rules;
}
