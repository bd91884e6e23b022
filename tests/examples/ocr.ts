import type { Machine } from "../harness.ts";
import { savePicture } from "../pictures/formats.ts";
import { BUILT_IN_LETTERS, letter } from "../pictures/languages.ts";

export async function prepare(machine: Machine) {
  await savePicture(machine, "letter.png", letter(BUILT_IN_LETTERS.deu));
  const note = ["Please send the signed form by Friday.", "Address it to our agent:", "Иван Петрович Сидоров"];
  await savePicture(machine, "note.png", letter([...note, "We will confirm in writing."]));
}
