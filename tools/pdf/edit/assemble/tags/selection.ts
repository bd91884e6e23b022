import type { Leaf, Tag } from "./source_tree.ts";

/** As much of a tag as lies on the chosen pages without a break in the reading order. */
export interface Branch {
  tag: Tag;
  parent?: Branch;
  kids: (Branch | Leaf)[];
  leafCount: number;
  /** Whether it has all of the tag's content. If not, a text that describes the tag may describe other pages. */
  isComplete: boolean;
}

/**
 * The branches that hold the content of these pages, parents first, in the new reading order. A tag is cut in two
 * only where reordering puts other content in the middle of it.
 */
export function selectBranches(leaves: Map<number, Leaf[]>, pages: number[], hasAllPages: boolean): Branch[] {
  const branches: Branch[] = [];
  // The path from the top to the latest leaf. Only these branches can take more.
  const path: Branch[] = [];
  const open = new Map<Tag, Branch>();
  for (const leaf of inReadingOrder(leaves, pages)) {
    const missing: Tag[] = [];
    let shared: Tag | undefined = leaf.tag;
    for (; shared && !open.has(shared); shared = shared.parent) missing.push(shared);
    while (path.length > 0 && path.at(-1)!.tag !== shared) open.delete(path.pop()!.tag);
    for (const tag of missing.reverse()) {
      const branch = emptyBranch(tag, path.at(-1));
      branch.parent?.kids.push(branch);
      branches.push(branch);
      path.push(branch);
      open.set(tag, branch);
    }
    path.at(-1)!.kids.push(leaf);
    if (!leaf.isGuessed) path.at(-1)!.leafCount++;
  }
  for (const { parent, leafCount } of branches.toReversed()) if (parent) parent.leafCount += leafCount;
  for (const branch of branches) {
    const { tag, parent, leafCount } = branch;
    branch.isComplete = tag.leafCount > 0 ? leafCount === tag.leafCount : hasAllPages || Boolean(parent?.isComplete);
  }
  return branches;
}

/** Gives a table row blank cells in place of those on other pages, so that the rest keep their columns. Returns them. */
export function padRow(row: Branch): Branch[] {
  const cells = new Map(row.kids.filter(isBranch).map((cell) => [cell.tag, cell]));
  const blanks = row.tag.children.filter((tag) => !cells.has(tag)).map((tag) => emptyBranch(tag, row));
  const orderOf = (kid: Branch | Leaf): number => isBranch(kid) ? kid.tag.order : kid.order;
  row.kids = [...row.kids, ...blanks].sort((a, b) => orderOf(a) - orderOf(b));
  return blanks;
}

/** Tells a branch from a leaf. */
export function isBranch(kid: Branch | Leaf): kid is Branch {
  return "kids" in kid;
}

function emptyBranch(tag: Tag, parent?: Branch): Branch {
  return { tag, parent, kids: [], leafCount: 0, isComplete: false };
}

/** Within each run of ascending pages the author's order holds, which need not be that of the pages. */
function inReadingOrder(leaves: Map<number, Leaf[]>, pages: number[]): Leaf[] {
  const runs: number[][] = [];
  pages.forEach((page, index) => {
    if (index === 0 || page < pages[index - 1]) runs.push([]);
    runs.at(-1)!.push(page);
  });
  return runs.flatMap((run) => run.flatMap((page) => leaves.get(page) ?? []).sort((a, b) => a.order - b.order));
}
