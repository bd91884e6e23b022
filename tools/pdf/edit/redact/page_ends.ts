import type { HalfHit } from "./hits.ts";

/** Of each page's halves, those that make a whole term with one on the page before or after. */
export function matchedHalves(pages: HalfHit[][], wholeWords: boolean): Set<HalfHit> {
  const matched = new Set<HalfHit>();
  for (const [index, halves] of pages.entries()) {
    const rests = pages[index + 1]?.filter(({ side }) => side === "after") ?? [];
    for (const head of halves.filter(({ side }) => side === "before")) {
      for (const rest of rests.filter(({ target, cut }) => target === head.target && cut === head.cut)) {
        const insideWord = head.insideWord || rest.insideWord;
        if (!insideWord || !(wholeWords || head.isRespaced || rest.isRespaced)) matched.add(head).add(rest);
      }
    }
  }
  return matched;
}
