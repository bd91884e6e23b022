import { basename, extname } from "node:path";
import type { Language } from "../language.ts";
import { c, cpp } from "./c.ts";
import { csharp } from "./csharp.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { javascript, tsx, typescript } from "./javascript.ts";
import { php } from "./php.ts";
import { python } from "./python.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust.ts";
import { shell } from "./shell.ts";

const EXTENSIONS: [Language, string][] = [
  [typescript, "ts mts cts"],
  [tsx, "tsx"],
  [javascript, "js mjs cjs jsx"],
  [python, "py pyi pyw"],
  [go, "go"],
  [rust, "rs"],
  [java, "java"],
  [c, "c"],
  // A header may be either language, and the grammar of C++ reads both.
  [cpp, "h cc cpp cxx c++ hh hpp hxx h++ ipp inl tpp tcc cu cuh ino"],
  [csharp, "cs"],
  [ruby, "rb rake gemspec ru"],
  [php, "php phtml"],
  [shell, "sh bash zsh"],
];
const BY_EXTENSION = new Map(
  EXTENSIONS.flatMap(([language, list]) => list.split(" ").map((extension) => [`.${extension}`, language])),
);
const BY_INTERPRETER: [RegExp, Language][] = [
  [/^#!.*\b(ba|z|da)?sh\b/, shell],
  [/^#!.*\bpython/, python],
  [/^#!.*\bnode\b/, javascript],
  [/^#!.*\bruby\b/, ruby],
];

/** A file's language, if there is a grammar for it. A script with no extension is known by its first line. */
export function languageOf(path: string, readText: () => string = () => ""): Language | undefined {
  const extension = extname(path).toLowerCase();
  if (extension) return BY_EXTENSION.get(extension);
  if (/^(Rake|Gem)file$/.test(basename(path))) return ruby;
  const text = readText();
  return BY_INTERPRETER.find(([firstLine]) => firstLine.test(text))?.[1];
}
