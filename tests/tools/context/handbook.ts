/** A project's instructions in one Markdown file, of about 3,400 characters to a section. */
export function longHandbook(sections: number) {
  const step = "Check the dashboard, tell the team what is about to change, and write down what you saw afterwards. ";
  const section = (number) =>
    `## How we look after service ${number}\n\n${step.repeat(17)}\n\n### When it fails\n\n${step.repeat(17)}\n`;
  return ["# Handbook\n", ...Array.from({ length: sections }, (_, index) => section(index + 1))].join("\n");
}
