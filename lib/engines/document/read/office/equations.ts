// Office Math (OMML) as LaTeX, and as plain text for whatever cannot show LaTeX.
import type { Element } from "domhandler";
import { childOf, childrenOf, findAll, textOf } from "../parsing/markup.ts";
import { isOn } from "./package.ts";
import { ACCENTS, FUNCTIONS, SCRIPT_COMMANDS, SYMBOLS } from "./math_symbols.ts";

export interface Equation {
  text: string;
  latex: string;
}

const NOTHING: Equation = { text: "", latex: "" };
const NOT_CONTENT = /^(\w+Pr|del|moveFrom)$/;

/** Each kind of element, from its own properties and its converted parts. */
const CONVERTERS: Record<string, (element: Element) => Equation> = {
  r: runOf,
  f(element) {
    const [top, bottom] = [partOf(element, "num"), partOf(element, "den")];
    const type = settingOf(element, "type");
    if (type === "noBar") {
      return { text: `${top.text}; ${bottom.text}`, latex: `\\genfrac{}{}{0pt}{}{${top.latex}}{${bottom.latex}}` };
    }
    return { text: `${bracketed(top.text)}/${bracketed(bottom.text)}`, latex: `\\frac{${top.latex}}{${bottom.latex}}` };
  },
  sSup: withScripts,
  sSub: withScripts,
  sSubSup: withScripts,
  sPre: (element) => joined([{ text: "", latex: "{}" }, scriptsOf(element), partOf(element, "e")]),
  rad(element) {
    const [degree, { text, latex }] = [partOf(element, "deg"), partOf(element, "e")];
    if (!degree.text) return { text: `√${bracketed(text)}`, latex: `\\sqrt{${latex}}` };
    return { text: `${bracketed(text)}^(1/${bracketed(degree.text)})`, latex: `\\sqrt[${degree.latex}]{${latex}}` };
  },
  nary: (element) =>
    joined([symbolsOf(settingOf(element, "chr") ?? "∫"), scriptsOf(element), symbolsOf(" "), partOf(element, "e")]),
  d(element) {
    const [open = "(", separator = "|", close = ")"] = ["begChr", "sepChr", "endChr"]
      .map((name) => settingOf(element, name));
    const { text, latex } = joined(childrenOf(element, "e").map(equationOf), symbolsOf(separator));
    const [left, right] = [open, close].map((sign) => symbolsOf(sign).latex || ".");
    return { text: open + text + close, latex: concat([`\\left${left}`, latex, `\\right${right}`]) };
  },
  func: (element) => joined([partOf(element, "fName"), partOf(element, "e")], symbolsOf(" ")),
  limLow: (element) => withLimit(element, "_", "\\underset"),
  limUpp: (element) => withLimit(element, "^", "\\overset"),
  acc(element) {
    const accent = settingOf(element, "chr") ?? "\u0302";
    const { text, latex } = partOf(element, "e");
    return { text: bracketed(text) + accent, latex: `${ACCENTS[accent] ?? "\\hat"}{${latex}}` };
  },
  bar: (element) => commandOn(element, settingOf(element, "pos") === "top" ? "\\overline" : "\\underline"),
  groupChr: (element) => commandOn(element, settingOf(element, "pos") === "top" ? "\\overbrace" : "\\underbrace"),
  borderBox: (element) => commandOn(element, "\\boxed"),
  m(element) {
    const rows = childrenOf(element, "mr")
      .map((row) => joined(childrenOf(row, "e").map(equationOf), { text: ", ", latex: " & " }));
    return environment("matrix", rows);
  },
  eqArr: (element) => environment("gathered", childrenOf(element, "e").map(equationOf)),
};

/** An `oMath` element, or any part of one. */
export function equationOf(element: Element | undefined): Equation {
  if (!element || NOT_CONTENT.test(element.name)) return NOTHING;
  if (Object.hasOwn(CONVERTERS, element.name)) return CONVERTERS[element.name](element);
  return joined(childrenOf(element).map(equationOf));
}

function partOf(element: Element, name: string): Equation {
  return equationOf(childOf(element, name));
}

function settingOf(element: Element, name: string): string | undefined {
  return childOf(element, `${element.name}Pr`, name)?.attribs.val;
}

function runOf(run: Element): Equation {
  const text = findAll(run, "t", "del").filter(({ name }) => name === "t").map(textOf).join("");
  if (FUNCTIONS.has(text.trim())) return { text, latex: `\\${text.trim()}` };
  const { latex } = symbolsOf(text);
  const command = SCRIPT_COMMANDS[settingOf(run, "scr") ?? ""];
  if (command) return { text, latex: `${command}{${latex}}` };
  const isProse = isOn(childOf(run, "rPr", "nor")) && latex === text && /\p{L}/u.test(text);
  return { text, latex: isProse ? `\\text{${text}}` : latex };
}

function symbolsOf(text: string): Equation {
  return { text, latex: concat([...text].map((character) => SYMBOLS[character] ?? plainLetter(character))) };
}

/** PowerPoint saves variables as Unicode's italic letters, which LaTeX wants plain. */
function plainLetter(character: string): string {
  if (!/[\u{1d400}-\u{1d7ff}ℎ]/u.test(character)) return character;
  const letter = character.normalize("NFKC");
  return SYMBOLS[letter] ?? letter;
}

function scriptsOf(element: Element): Equation {
  return joined([["sub", "_"], ["sup", "^"]].map(([name, sign]) => {
    const { text, latex } = partOf(element, name);
    return text ? { text: sign + bracketed(text), latex: `${sign}{${latex}}` } : NOTHING;
  }));
}

function withScripts(element: Element): Equation {
  const { text, latex } = partOf(element, "e");
  const isCompound = childrenOf(childOf(element, "e")).some(({ name }) => /^(f|s(Sub|Sup)+|nary|rad)$/.test(name));
  return joined([isCompound ? { text: `(${text})`, latex: `{${latex}}` } : { text, latex }, scriptsOf(element)]);
}

function withLimit(element: Element, sign: string, command: string): Equation {
  const [base, limit] = [partOf(element, "e"), partOf(element, "lim")];
  const takesLimits = FUNCTIONS.has(base.text.trim()) || /^\\(over|under)brace/.test(base.latex);
  return {
    text: base.text + sign + bracketed(limit.text),
    latex: takesLimits ? `${base.latex}${sign}{${limit.latex}}` : `${command}{${limit.latex}}{${base.latex}}`,
  };
}

function commandOn(element: Element, command: string): Equation {
  const { text, latex } = partOf(element, "e");
  return { text, latex: `${command}{${latex}}` };
}

function environment(name: string, rows: Equation[]): Equation {
  const { text, latex } = joined(rows, { text: "; ", latex: " \\\\ " });
  return { text, latex: `\\begin{${name}} ${latex} \\end{${name}}` };
}

function joined(parts: Equation[], separator = NOTHING): Equation {
  const all = parts.flatMap((part, index) => index > 0 ? [separator, part] : [part]);
  return { text: all.map(({ text }) => text).join(""), latex: concat(all.map(({ latex }) => latex)) };
}

/** Joins LaTeX, with a space where a letter would otherwise run into a command's name. */
function concat(parts: string[]): string {
  return parts.filter(Boolean)
    .map((part, index, all) => /^\p{L}/u.test(part) && /\\[a-z]+$/i.test(all[index - 1] ?? "") ? ` ${part}` : part)
    .join("");
}

/** Plain text in brackets, unless it is one letter, one number or already in brackets. */
function bracketed(text: string): string {
  return /^(.|[\d.]+|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}
