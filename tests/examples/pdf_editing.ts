import type { Machine } from "../harness.ts";
import { page } from "../pictures/draw.ts";
import { savePicture } from "../pictures/formats.ts";
import { formPdf, makePdf, scanOf, text } from "../tools/pdf/fixtures.ts";
import { writeSamplePdfs } from "./sample_pdfs.ts";

export async function prepare(machine: Machine) {
  writeSamplePdfs(machine);
  machine.write("form.pdf", formPdf());
  machine.write("claim.pdf", makePdf([text("Claim by Ada Lovelace, SSN 078-05-1120", 72, 90)]));
  machine.write(
    "fax.pdf",
    scanOf(makePdf([text("Ada Lovelace owes the rent.", 72, 90) + text("Signed by Ada Lovelake", 72, 130)])),
  );
  await savePicture(machine, "signature.png", page(["Ada Lovelace"]));
  machine.write("password.json", `{"password": "tulip", "allow": ["print"]}`);
}
