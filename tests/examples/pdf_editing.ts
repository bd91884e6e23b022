import type { Machine } from "../harness.ts";
import { page } from "../pictures/draw.ts";
import { savePicture } from "../pictures/formats.ts";
import { formPdf } from "../tools/pdf/fixtures.ts";
import { writeSamplePdfs } from "./sample_pdfs.ts";

/** Delete this line once the console blocks of the page can run here. */
export const skipsConsole = true;

export async function prepare(machine: Machine) {
  writeSamplePdfs(machine);
  machine.write("form.pdf", formPdf());
  await savePicture(machine, "signature.png", page(["Ada Lovelace"]));
  machine.write("password.json", `{"password": "tulip", "allow": ["print"]}`);
}
