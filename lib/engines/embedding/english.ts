// Tells English from other languages, for a model whose vectors of any other language are noise.

const wordsOf = (list: string): Set<string> => new Set(list.split(" "));

/** Short, frequent words that English does not share with its neighbours. */
const ENGLISH_WORDS = wordsOf("the and of to is are for by it be my our you who how why did can not has his her we");
/** The same for German, Dutch, the Nordic and Romance languages, Polish, Czech, Turkish and Indonesian. */
const FOREIGN_WORDS = wordsOf(
  "der die das und ist ein eine mit von zu im auf den dem ich wie wir nicht het een van en voor niet och att og av " +
    "det er til le la les des du de un une est dans pour avec sur pas qui que au aux je nous el los las del por para " +
    "con una es se como y da em um uma il di che della sono non nie na jak się jest ve bir bu dan yang ini",
);
/** Shorter words are in the vocabulary whatever their language. */
const MIN_TELLING_LETTERS = 4;
/** A word outside the vocabulary may be English jargon, such as "kubernetes", so it counts for less. */
const UNKNOWN_WORD_WEIGHT = 0.5;
/** Scripts without spaces count a word for every two characters. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|\p{sc=Latin}+|[\p{L}\p{M}]+/gu;

/** Whether a text's words speak for English more than against it. `isInVocabulary` knows the common English words, in lower case. */
export function isEnglish(text: string, isInVocabulary: (word: string) => boolean): boolean {
  let [english, other] = [0, 0];
  const words = text.normalize().toLowerCase().match(WORD) ?? [];
  for (const word of words) {
    if (ENGLISH_WORDS.has(word)) english++;
    else if (FOREIGN_WORDS.has(word) || /[^a-z]/.test(word)) other++;
    else if (word.length < MIN_TELLING_LETTERS) continue;
    else if (isInVocabulary(word)) english++;
    else other += UNKNOWN_WORD_WEIGHT;
  }
  // A number or an address has no meaning that a model could add to its exact match.
  return words.length > 0 && english >= other;
}
