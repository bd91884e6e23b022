const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST_ROMAN = 3999;
const ORDINAL_ENDINGS: Record<string, string> = { 1: "st", 2: "nd", 3: "rd" };
const CJK_NUMBERS = "一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六 十七 十八 十九 二十";
/** The first twenty numbers of Word's systems that spell them out. Larger ones are given in digits. */
const NAMED_NUMBERS: Map<string, string> = new Map(Object.entries({
  cardinalText: "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen " +
    "Seventeen Eighteen Nineteen Twenty",
  ordinalText: "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth " +
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth",
  decimalEnclosedCircle: "① ② ③ ④ ⑤ ⑥ ⑦ ⑧ ⑨ ⑩ ⑪ ⑫ ⑬ ⑭ ⑮ ⑯ ⑰ ⑱ ⑲ ⑳",
  russianLower: "а б в г д е ж з и к л м н о п р с т у ф",
  chineseCounting: CJK_NUMBERS,
  chineseCountingThousand: CJK_NUMBERS,
  japaneseCounting: CJK_NUMBERS,
}));

/** A number as a list shows it, in a system as CSS, Word or PowerPoint names it. An unknown one counts as decimal. */
export function numeral(number: number, system: string): string {
  if (/zero/i.test(system)) return String(number).padStart(2, "0");
  if (system === "ordinal") return ordinal(number);
  const named = NAMED_NUMBERS.get(system)?.split(" ")[number - 1];
  if (named) return named;
  if (number < 1 || number > LARGEST_ROMAN || !/roman|alpha|latin|letter/i.test(system)) return String(number);
  const text = /roman/i.test(system) ? roman(number) : letters(number);
  return /upper|Uc/.test(system) ? text.toUpperCase() : text;
}

function ordinal(number: number): string {
  const isTeen = Math.floor(number / 10) % 10 === 1;
  return `${number}${(!isTeen && ORDINAL_ENDINGS[number % 10]) || "th"}`;
}

function roman(number: number): string {
  const [sign, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return value ? sign + roman(number - value) : "";
}

function letters(number: number): string {
  return number < 1 ? "" : letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + (number - 1) % 26);
}
