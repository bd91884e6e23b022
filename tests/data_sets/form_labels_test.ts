// The labels of the IRS's W-9 (2018) and 1040 (2021), against a model's reading of the rendered pages.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Machine } from "../harness.ts";
import { dataSet } from "./folder.ts";

const DEPENDENTS = [1, 2, 3, 4].flatMap((row) =>
  ["First name", "Social security number", "Relationship to you", "Child tax credit", "Credit for other dependents"]
    .map((heading) => `${heading}*row ${row}`)
).join("|");

/** The words that each field's label must have, in the order of the fields. "*" stands for any text. */
const LABELS = {
  "fw9.pdf": `1 Name|2 Business name|Individual/sole proprietor|C Corporation|S Corporation|Partnership|Trust/estate|
    Limited liability company|Enter the tax classification|Other|Other|Exempt payee code|Exemption from FATCA|5 Address|
    6 City, state|Requester’s name|7 List account|Social security number|Social security number|Social security number|
    Employer identification number|Employer identification number`,
  "f1040.pdf": `Single|Married filing jointly|Married filing separately|Head of household|Qualifying widow|
    name of your spouse|Your first name|Last name|Your social security|spouse’s first name|Last name|
    Spouse’s social security|Home address|Apt. no|City, town|State|ZIP code|Foreign country|Foreign province|
    Foreign postal|You|Spouse|virtual currency*Yes|virtual currency*No|You as a dependent|Your spouse as a dependent|
    Spouse itemizes|Were born before|Are blind|Was born before|Is blind|more than four dependents|${DEPENDENTS}|
    1 Wages|2a Tax-exempt interest|2b Taxable interest|3a Qualified dividends|3b Ordinary dividends|4a IRA|
    4b Taxable amount|5a Pensions|5b Taxable amount|6a Social security|6b Taxable amount|If not required, check here|
    7 Capital gain|8 Other income|9 Add lines|10 Adjustments|11 Subtract|12a Standard deduction|12b Charitable|
    12c Add lines|13 Qualified business|14 Add lines|15 Taxable income|8814|4972|Form(s)*3|Form(s)*3|16 Tax|
    17 Amount from|18 Add lines|19 Nonrefundable|20 Amount from|21 Add lines|22 Subtract|23 Other taxes|24 Add lines|
    25a Form(s) W-2|25b Form(s) 1099|25c Other forms|25d Add lines|26 2021 estimated|27a Earned income|
    Check here if you were born|27b Nontaxable combat|27c Prior year|28 Refundable|29 American|30 Recovery|
    31 Amount from|32 Add lines|33 Add lines|34 If line 33|Form 8888 is attached|35a Amount of line 34|Routing number|
    Checking|Savings|Account number|36 Amount of line 34|37 Amount you owe|38 Estimated tax penalty|
    another person*Yes|another person*No|Designee’s name|Phone no|Personal identification|Your occupation|
    sent you an Identity|Spouse’s occupation|sent your spouse an Identity|Phone no|Email address|Preparer’s name|PTIN|
    Self-employed|Firm’s name|Phone no|Firm’s address|Firm’s EIN`,
};

Deno.test("95% of the fields of two tax forms have the right label", async () => {
  await using machine = new Machine();
  for (const [file, list] of Object.entries(LABELS)) {
    const { fields } = await machine.json([
      "pdf-status",
      machine.write(file, Deno.readFileSync(join(dataSet("forms"), file))),
    ]);
    const expected = list.split(/\|\s*/);
    assert.equal(fields.length, expected.length);
    const wrong = fields.filter(({ label = "" }, index) =>
      !new RegExp(expected[index].split("*").map(RegExp.escape).join(".*")).test(label)
    );
    console.log(`${file}: ${fields.length - wrong.length} of ${fields.length}`, wrong.map(({ label }) => label));
    assert.ok(wrong.length <= 0.05 * fields.length);
  }
});
