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

/** A number as a list shows it, in a system as CSS, Word or PowerPoint names it. An unknown one counts as decimal. */
export function numeral(number: number, system: string): string {
  if (/zero/i.test(system)) return String(number).padStart(2, "0");
  if (number < 1 || number > LARGEST_ROMAN || !/roman|alpha|latin|letter/i.test(system)) return String(number);
  const text = /roman/i.test(system) ? roman(number) : letters(number);
  return /upper|Uc/.test(system) ? text.toUpperCase() : text;
}

function roman(number: number): string {
  const [sign, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return value ? sign + roman(number - value) : "";
}

function letters(number: number): string {
  return number < 1 ? "" : letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + (number - 1) % 26);
}
