import type { Machine } from "../harness.ts";
import { formPdf, lines, makePdf, rule, table, text } from "../tools/pdf/fixtures.ts";
import { spanOf } from "../tools/pdf/extract/typed.ts";
import { writeSamplePdfs } from "./sample_pdfs.ts";

const CLAUSE = "The tenant pays the rent within 3045 days of each invoice.";

export function prepare(machine: Machine) {
  writeSamplePdfs(machine);
  const title = (words: string) => text(words, 72, 150, { size: 18, font: "bold" });
  const [left, right] = spanOf(CLAUSE, "30");
  const charges = [["Charge", "Monthly", "Yearly"], ["Rent", "1,200", "14,400"], ["Parking", "80", "960"]];
  const notice = ["Either party may end the lease in writing. The notice period is", "three months."];
  machine.write(
    "lease.pdf",
    makePdf([
      title("Rent") + text(CLAUSE, 72, 185) + rule(left, 181.8, right, 181.8) + table(charges, 72, 210),
      title("Ending the lease") + lines(notice, 72, 185),
    ]),
  );
  machine.write("form.pdf", formPdf({ name: "Ada Lovelace" }));
}
