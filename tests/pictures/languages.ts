// A short letter in each of several languages, by Tesseract's names for them.
import { distance } from "fastest-levenshtein";
import { loadMupdf } from "#engines/mupdf.ts";
import { draw, FONTS, writing } from "./draw.ts";

const mupdf = await loadMupdf();

export const BUILT_IN_LETTERS = {
  eng: [
    "The fee for the plot of land is due on the third of March.",
    "Please send the signed form to our office by the harbour.",
    "We will confirm in writing as soon as the money arrives.",
  ],
  deu: [
    "Die Gebühr für das Grundstück ist am dritten März fällig.",
    "Bitte schicken Sie das Formular an unser Büro in Köln.",
    "Über größere Änderungen werden wir Sie früh informieren.",
  ],
  fra: [
    "Les frais du terrain doivent être réglés avant le 3 août.",
    "Veuillez déposer le reçu signé à notre bureau près du théâtre.",
    "Nous vous écrirons dès que la somme nous sera parvenue.",
  ],
  spa: [
    "La cuota del terreno vence el próximo miércoles por la mañana.",
    "Envíe el formulario firmado a la dirección de la compañía.",
    "Le escribiremos también si falta algún documento más.",
  ],
  ita: [
    "La tassa sul terreno è dovuta entro lunedì prossimo.",
    "Può spedire il modulo firmato al nostro ufficio in città.",
    "Le scriveremo non appena la somma sarà arrivata, non più tardi.",
  ],
  por: [
    "A prestação do terreno deve ser paga até o próximo mês.",
    "Você pode enviar as informações ao nosso escritório amanhã.",
    "Não é necessário confirmar o endereço já indicado.",
  ],
  nld: [
    "De financiële bijdrage voor het perceel vervalt op drie maart.",
    "Stuur het getekende formulier naar ons kantoor in België.",
    "Wij sturen u een bevestiging zodra het geld is geïnd.",
  ],
  pol: [
    "Opłatę za działkę należy wnieść do końca przyszłego miesiąca.",
    "Proszę wysłać podpisany formularz do naszego biura w Łodzi.",
    "Potwierdzimy wpłatę, gdy tylko pieniądze do nas dotrą.",
  ],
};

export const MODEL_LETTERS = {
  chi_sim: [
    "这块土地的费用应在三月三日之前付清。",
    "请把签好字的表格寄到我们在港口的办公室。",
    "收到款项以后，我们会立即书面通知您。",
  ],
  jpn: [
    "土地の料金は三月三日までにお支払いください。",
    "署名した書類を港のオフィスへお送りください。",
    "入金を確認しましたら、すぐにご連絡いたします。",
  ],
};

/** Tesseract's data for Russian, which scripts/install/vision.sh installs. */
export const RUSSIAN_DATA = "/usr/share/tesseract-ocr/5/tessdata/rus.traineddata";

export const RUSSIAN_LETTER = [
  "Плата за земельный участок должна быть внесена до марта.",
  "Пожалуйста, отправьте подписанный бланк в наш офис.",
  "Мы подтвердим получение, как только поступят деньги.",
];

/** A page with these lines. Chinese and Japanese take the font that MuPDF has built in. */
export function letter(lines: string[], { size = 26, font = FONTS.sans } = {}) {
  const face = /\p{Script=Han}/u.test(lines[0]) ? FONTS.cjk : font;
  return draw(38 * size, (2.5 + 1.5 * lines.length) * size, [
    writing(lines, { x: size, y: 2 * size, size, font: face }),
  ]);
}

/** The part of the characters, from 0 to 1, that a reading has wrong. */
export function wrongCharacters(read: string, lines: string[]) {
  const truth = lines.join("\n");
  return distance(read.trim(), truth) / truth.length;
}

/** The same as a PDF that holds only its picture. */
export function scannedLetter(lines: string[]) {
  const picture = letter(lines, { size: 32 });
  const [width, height] = [picture.getWidth(), picture.getHeight()].map((pixels) => pixels * 72 / 200);
  const document = new mupdf.PDFDocument();
  const XObject = { Scan: document.addImage(new mupdf.Image(picture)) };
  document.insertPage(
    0,
    document.addPage([0, 0, width, height], 0, { XObject }, `${width} 0 0 ${height} 0 0 cm /Scan Do`),
  );
  return document.saveToBuffer("compress").asUint8Array().slice();
}
