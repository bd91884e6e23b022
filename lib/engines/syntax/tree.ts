import { Language, Parser, type TreeCursor } from "web-tree-sitter";
import { readAsset } from "#base/assets.ts";

// Deeper nodes, as in a sum of thousands of terms, are attached at this depth so that no walk overflows the stack.
const MAX_DEPTH = 400;

/** A named node of a syntax tree. It is a plain copy, since each question to the tree in wasm costs a call. */
export class Node {
  readonly children: Node[] = [];
  /** The sibling before it. */
  readonly previous: Node | undefined;

  constructor(
    readonly type: string,
    /** The part that it plays in its parent, such as "name" or "body". */
    readonly role: string | null,
    readonly start: number,
    readonly end: number,
    readonly source: string,
    readonly parent: Node | undefined,
  ) {
    this.previous = parent?.children.at(-1);
    parent?.children.push(this);
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The first child that is no comment. */
  get first(): Node | undefined {
    return this.children.find(({ type }) => !type.endsWith("comment"));
  }

  get last(): Node | undefined {
    return this.children.findLast(({ type }) => !type.endsWith("comment"));
  }

  /** The first child in a role. */
  field(role: string): Node | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): Node[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The children of some types. */
  ofType(...types: string[]): Node[] {
    return this.children.filter(({ type }) => types.includes(type));
  }
}

let starting: Promise<void> | undefined;
const parsers = new Map<string, Parser>();

/** Loads tree-sitter. Parsing is synchronous after that. */
export function loadParser(): Promise<void> {
  return starting ??= readAsset("web-tree-sitter/web-tree-sitter.wasm").then((wasmBinary) =>
    Parser.init({ wasmBinary })
  );
}

/** Parses a text with the grammar in a wasm file, which is loaded on first use. */
export function parseTree(text: string, grammarFile: string): Node {
  if (!parsers.has(grammarFile)) {
    const grammar = Language.loadSync(new WebAssembly.Module(Deno.readFileSync(grammarFile)));
    parsers.set(grammarFile, new Parser().setLanguage(grammar));
  }
  const tree = parsers.get(grammarFile)!.parse(text)!;
  const cursor = tree.walk();
  try {
    return copyTree(cursor, text);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function copyTree(cursor: TreeCursor, text: string): Node {
  const root = new Node(cursor.nodeType, null, 0, text.length, text, undefined);
  const parents = [root];
  if (!cursor.gotoFirstChild()) return root;
  for (;;) {
    if (cursor.nodeIsNamed) {
      const parent = parents[Math.min(parents.length, MAX_DEPTH) - 1];
      const node = new Node(cursor.nodeType, cursor.currentFieldName, cursor.startIndex, cursor.endIndex, text, parent);
      if (cursor.gotoFirstChild()) {
        parents.push(node);
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      parents.pop();
      if (!cursor.gotoParent() || parents.length === 0) return root;
    }
  }
}
