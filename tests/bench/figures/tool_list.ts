// What the list of tools costs, and whether a model that sees only that list picks well from it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseArguments } from "#sdk/validate.ts";
import { toolsets } from "../../../tools/mod.ts";
import { PROJECT } from "../../harness.ts";
import { toolLists } from "../../tool_lists.ts";
import type { Bench } from "../bench.ts";
import { REQUESTS } from "../requests.ts";

const [PROMPT, ANSWERS] = ["dist/choice-prompt.txt", "dist/choice-answers.json"];

export default async function (bench: Bench) {
  const { usual, everything } = await toolLists();
  const lists = [["default toolsets with notes", usual, 24_000], ["everything on", everything, 42_000]];
  for (const [name, tools, atMost] of lists) {
    bench.report(`tools/list, ${name}, ${tools.length} tools`, {
      value: JSON.stringify({ tools }).length,
      unit: "characters",
      atMost,
    });
  }
  const prompt = [
    `For each request, choose the one call that you would make first. Answer with a JSON list of {"tool", "arguments"}.`,
    "Tools:",
    ...everything.map((tool) => JSON.stringify(tool)),
    "Requests:",
    ...REQUESTS.map(([request], at) => `${at + 1}. ${request}`),
  ];
  writeFileSync(join(PROJECT, PROMPT), prompt.join("\n"));
  if (!existsSync(join(PROJECT, ANSWERS))) {
    return bench.skip("A model's choice of tool", `give it ${PROMPT}, and save its answer as ${ANSWERS}`);
  }
  const answers = JSON.parse(readFileSync(join(PROJECT, ANSWERS), "utf8"));
  const wrong = REQUESTS.filter(([, tools, args], at) =>
    ![tools].flat().some((tool) => isRight(answers[at], tool, args))
  );
  bench.report(`Share of right choices, of ${REQUESTS.length}`, {
    value: 1 - wrong.length / REQUESTS.length,
    atLeast: 0.95,
  });
  for (const [request] of wrong) console.log(`             wrong: ${request}`);
}

/** Whether an answer names the tool, passes its schema, and has the arguments that matter. */
function isRight(answer, name: string, wanted = {}) {
  if (answer?.tool !== name) return false;
  try {
    const given = parseArguments(
      toolsets.flatMap(({ tools }) => tools).find((tool) => tool.name === name)!,
      answer.arguments,
    );
    return Object.entries(wanted).every(([key, value]) =>
      value instanceof RegExp ? value.test(given[key] ?? "") : isDeepStrictEqual(given[key], value)
    );
  } catch {
    return false;
  }
}
