import { relative } from "node:path";
import { plural } from "#base/format.ts";
import { contentOf } from "#base/secrets/content.ts";
import { languageOf } from "#engines/syntax/languages/mod.ts";
import type { SourceFile } from "#engines/syntax/resolve/codebase.ts";
import type { Sources } from "./sources.ts";

const MAX_NAMED = 5;
const STYLES_OR_DATA = /\.(s?css|less|json|snap)$/;

/** Names the files that may hold uses which a list of references lacks. Each method returns sentences for a notice. */
export class Gaps {
  #word: RegExp;

  constructor(private name: string, private isShown: (path: string) => boolean, private sources: Sources) {
    this.#word = new RegExp(`(?<!\\w)${RegExp.escape(name)}(?!\\w)`);
  }

  /** The files that hold the name where it cannot be counted: templates, configs, other languages and syntax errors. */
  uncounted(): string[] {
    const { name, sources } = this;
    const unparsed = sources.mentioning(name).filter((path) => !sources.hasGrammar(path) && mayReferToCode(path));
    const isHiddenIn = (file: SourceFile): boolean =>
      file.errorLine !== undefined && file.usesOf(name).length === 0 && file.symbols.named(name).length === 0;
    const broken = sources.filesMentioning(name).filter(isHiddenIn).map(({ path }) => path);
    return [
      ...sentence("Not counted, in files that have no parser here", this.#holdingName(unparsed), this.sources),
      ...sentence("Parsed only in part", this.#holdingName(broken), this.sources),
    ];
  }

  /** Where a name that is no symbol is written all the same. */
  otherMentions(): string[] {
    const paths = this.#holdingName(this.sources.mentioning(this.name));
    return sentence("Files that have the word as a local name, or in comments or text", paths, this.sources);
  }

  #holdingName(paths: string[]): string[] {
    return paths.filter((path) => this.isShown(path) && this.#word.test(this.sources.textOf(path)));
  }
}

/** A sentence that names the source files which are too large, minified or unreadable, if there are any. */
export function unreadSources(isShown: (path: string) => boolean, sources: Sources): string[] {
  const paths = sources.collection.skipped.map(({ path }) => path).filter((path) => isShown(path) && languageOf(path));
  return sentence("Not read (see code_index)", paths, sources);
}

function sentence(reason: string, paths: string[], { root }: Sources): string[] {
  const more = paths.length > MAX_NAMED ? ` and ${plural(paths.length - MAX_NAMED, "more file")}` : "";
  const names = paths.toSorted().slice(0, MAX_NAMED).map((path) => relative(root, path));
  return paths.length ? [`${reason}: ${names.join(", ")}${more}.`] : [];
}

function mayReferToCode(path: string): boolean {
  const content = contentOf(path);
  return content !== "prose" && content !== "records" && !STYLES_OR_DATA.test(path);
}
