/** A letter of a script that is written leftwards. */
export const RIGHT_TO_LEFT = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** A character of a script that puts no spaces between words. */
export const UNSPACED = /[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]/;

/** A list's bullet. */
export const BULLET = /^[•·∙●○◦▪▫■□◆◇♦❖►▶▸‣⁃➢➤→✓✔❑*–—-]$/;

/** A list's number or letter, such as "3.", "(b)", "iv)" or "[12]". */
export const ENUMERATOR = /^(\(?(\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]|\[\d{1,3}\])$/;

/** A section's number, such as "3", "3.1." or "B.2". */
export const SECTION_NUMBER = /^(\d{1,2}|[A-Z]|[IVX]{2,5})(\.\d{1,2})*\.?$/;

/** The start of a caption. */
export const CAPTION =
  /^(fig(ure|ura)?s?|tab(le|leau|elle|la|ella)?|chart|graph|diagram|exhibit|plate|map|image|photo|abb(ildung)?|listing)\b\.?\s*([A-Z]{0,3}[.-]?\d|[IVX]+\b|[A-Z]\b|:)/i;

/** The start of a note under a table or figure. */
export const NOTE = /^\(?(sources?|notes?|quelle|fuente)\s*[:.]/i;

/** A figure as tables print them: with signs, powers of ten, units and marks, or a dash or "n/a" in its place. */
export const QUANTITY =
  /^([-–—−+±<>≤≥~($€£¥[\s]*[.,]?\d[\d\s.,:/–−-]*([×x·] ?10[–−-]?\d+|e[–−+-]?\d+)?[%)\]*†‡\s]*([a-zA-Z]{1,2}|[€$£])?[\s*¹²³⁰-⁹]*(\([-–−+\d.,%\s]+\))?|[-–—−.…†‡#*]{1,3}|\(?n[./]?a\.?\)?)$/i;

/** The dots that lead the eye from a label to its value. */
export const LEADER = /(\s?[.·…_]){4,}|…{2,}/;

/** Whether a word marks an item of a list. */
export function isMarker(text: string): boolean {
  return BULLET.test(text) || ENUMERATOR.test(text);
}

/** How many words a text has, where two characters of an unspaced script count as one. */
export function countWords(text: string): number {
  const unspaced = UNSPACED.test(text) ? text.split(UNSPACED).length - 1 : 0;
  return (text.match(/\p{L}\S*/gu)?.length ?? 0) + (unspaced >> 1);
}

/** Whether a text is more of a formula than of words. */
export function isFormula(text: string): boolean {
  const spelled = text.match(/\p{L}{4,}/gu)?.join("").length ?? 0;
  return /[=∑∫≈≤≥∂√]/.test(text) && spelled < 0.5 * text.replaceAll(" ", "").length;
}
