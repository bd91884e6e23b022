import type { Machine } from "../harness.ts";
import { at, rows } from "../tools/pdf/extract/statements.ts";
import { makePdf, rule, text } from "../tools/pdf/fixtures.ts";

const ENDS = [440, 520];

export function prepare(machine: Machine) {
  const statement = at("Year ended June 30,", 410, 172) + rule(378, 176, 522, 176) + rows(
    [
      ["(in thousands)", "2041", "2040"],
      ["Berthing fees", "$ 41,200", "$ 38,750"],
      ["Running costs:"],
      ["  Dredging", "(12,400)", "(9,980)"],
      ["  Wages", "(20,115)", "(19,300)"],
      ["Surplus", "$ 8,685", "$ 9,470"],
    ],
    187,
    ENDS,
  );
  const variances =
    rows([["", "Budget", "Actual"], ["Dredging", "$ 9,000", "$ 12,400"], [], ["Wages", "21,000", "20,115"]], 187, [
      220,
      290,
    ]) +
    at("Reason", 300, 187) + at("Spring floods silted up the inner basin, and", 300, 200) +
    at("a second dredger was hired.", 300, 210) + at("One pilot's post stayed empty until March.", 300, 226);
  machine.write("report.pdf", makePdf([statement, variances]));

  const boxes = [
    [[72, "Name of the boat", "Marigold"], [380, "Flag", "Irish"]],
    [[72, "Owner", "Ada Byron"], [220, "Skipper", "Tom Reed"], [440, "Crew", "four"]],
    [[72, "Last port", "Brest"], [300, "Next port", "Vigo"]],
  ].flatMap((row, index) => {
    const top = 100 + 26 * index;
    return row.map(([x, caption, answer]) =>
      rule(x, top, x, top + 26) + text(caption, x + 3, top + 9, { size: 8 }) + at(answer, x + 3, top + 21)
    ).concat(rule(72, top, 520, top));
  });
  machine.write("arrival.pdf", makePdf([boxes.join("") + rule(72, 178, 520, 178) + rule(520, 100, 520, 178)]));
}
