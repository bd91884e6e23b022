// Scores a running server, with or without the OCR model.
import { FONTS } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";
import { letter, wrongCharacters } from "../../pictures/languages.ts";
import type { Bench } from "../bench.ts";
import { drawScreenshots } from "./screenshots.ts";

/** Each picture with the server's `prediction`. A call that fails counts as having read nothing. */
export async function readAll(session, pictures) {
  const read = [];
  for (const picture of pictures) {
    const request = { path: picture.path, engine: "embedded" };
    const { data, text, isError } = await session.call("ocr", request, { timeout: 600_000 });
    if (isError) console.error(text);
    read.push({ ...picture, prediction: data.text ?? "" });
  }
  return read;
}

/** Prints word F1 for all the pictures and for each part, beside that of a peer's texts. */
export async function reportWordF1(bench: Bench, read, { atLeast, peer }) {
  const { scoreWords } = await bench.scorer("ocr");
  const theirs = read.map((picture, index) => ({ ...picture, prediction: peer.texts[index] }));
  bench.report("word F1 on receipts and magazine pages", { value: scoreWords(read).f1, atLeast });
  bench.report(`  ${peer.name}`, { value: scoreWords(theirs).f1 });
  for (const part of new Set(read.map(({ part }) => part))) {
    const f1 = (pictures) => scoreWords(pictures.filter((picture) => picture.part === part)).f1;
    bench.report(`  ${part}`, { value: f1(read), peer: { name: peer.name, value: f1(theirs) } });
  }
}

/** Prints word F1 on the drawn screenshots. */
export async function reportScreenshots(bench: Bench, machine, session) {
  const { scoreWords } = await bench.scorer("ocr");
  const read = await readAll(session, await drawScreenshots(machine));
  bench.report("word F1 on screenshots", { value: scoreWords(read).f1, atLeast: 0.95 });
}

/** Prints the worst share of wrong characters in a drawn letter, over some languages and two fonts. */
export async function reportLanguages(bench: Bench, machine, session, letters) {
  const results = [];
  for (const [name, lines] of Object.entries(letters)) {
    for (const font of [FONTS.sans, FONTS.serif]) {
      const [{ prediction }] = await readAll(session, [{
        path: await savePicture(machine, "letter.png", letter(lines, { font })),
      }]);
      results.push({ name, value: 100 * wrongCharacters(prediction, lines) });
    }
  }
  const [{ name, value }] = results.sort((a, b) => b.value - a.value);
  bench.report(`wrong characters in the worst of ${results.length / 2} languages (${name})`, {
    value,
    unit: "%",
    atMost: 2,
  });
}
