import { Language, type Node as WasmNode, Parser, type TreeCursor } from "web-tree-sitter";
import { readAsset } from "#base/assets.ts";

// Deeper nodes, as in a sum of thousands of terms, are attached at this depth so that no walk overflows the stack.
const MAX_DEPTH = 400;
const ROOT = "program";
// A line that is not indented, after an empty one or one that closes a block.
const STATEMENT_START = /(?<=\n\n|\n};?\n)(?!else|elif|except|finally|catch)[A-Za-z@/#]/g;

/** A named node of a syntax tree. It is a plain copy, since each question to the tree in wasm costs a call. */
export class Node {
  readonly children: Node[] = [];
  /** On the root, the offset of the first syntax error. */
  errorAt: number | undefined;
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

  /** The innermost node that holds an offset. */
  nodeAt(offset: number): Node {
    return this.children.find(({ start, end }) => start <= offset && offset < end)?.nodeAt(offset) ?? this;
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

/** Parses a text with the grammar in a wasm file, which is loaded on first use. It sees spaces for `hidden`. */
export function parseTree(text: string, grammarFile: string, hidden?: RegExp): Node {
  const root = new Node(ROOT, null, 0, text.length, text, undefined);
  const shown = hidden ? text.replace(hidden, (match) => match.replace(/./g, " ")) : text;
  parseInto(root, { text: shown, offset: 0 }, grammarFile);
  return root;
}

/** Parses a tree's text again, each unindented statement by itself. `text` may differ from it, but not in length. */
export function parseInPieces(whole: Node, text: string, grammarFile: string): Node {
  const root = new Node(ROOT, null, 0, text.length, whole.source, undefined);
  const inText = new Set(linesInText(whole));
  const cuts = [0, ...text.matchAll(STATEMENT_START).map(({ index }) => index).filter((at) => !inText.has(at))];
  cuts.forEach((offset, index) => parseInto(root, { text: text.slice(offset, cuts[index + 1]), offset }, grammarFile));
  return root;
}

/** The offsets at which a line starts inside a string or a comment. */
function linesInText(node: Node): number[] {
  if (!/string|comment/.test(node.type)) return node.children.flatMap(linesInText);
  return [...node.text.matchAll(/\n(?=.)/g)].map(({ index }) => node.start + index + 1);
}

function parseInto(root: Node, { text, offset }: { text: string; offset: number }, grammarFile: string): void {
  if (!parsers.has(grammarFile)) {
    const grammar = Language.loadSync(new WebAssembly.Module(Deno.readFileSync(grammarFile)));
    parsers.set(grammarFile, new Parser().setLanguage(grammar));
  }
  const tree = parsers.get(grammarFile)!.parse(text)!;
  const cursor = tree.walk();
  try {
    // A token that the parser had to make up, such as a closing brace, has no node of its own here.
    if (tree.rootNode.hasError) root.errorAt ??= offset + firstError(tree.rootNode).startIndex;
    copyChildren(cursor, root, offset);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function firstError(root: WasmNode): WasmNode {
  let node = root;
  for (let child; (child = node.children.find(({ hasError }) => hasError));) node = child;
  return node;
}

function copyChildren(cursor: TreeCursor, root: Node, offset: number): void {
  const parents = [root];
  if (!cursor.gotoFirstChild()) return;
  for (;;) {
    if (cursor.nodeIsNamed) {
      const parent = parents[Math.min(parents.length, MAX_DEPTH) - 1];
      const node = new Node(
        cursor.nodeType,
        cursor.currentFieldName,
        offset + cursor.startIndex,
        offset + cursor.endIndex,
        root.source,
        parent,
      );
      if (cursor.gotoFirstChild()) {
        parents.push(node);
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      parents.pop();
      if (!cursor.gotoParent() || parents.length === 0) return;
    }
  }
}
