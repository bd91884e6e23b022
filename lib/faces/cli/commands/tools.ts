import { defineCommand } from "../command.ts";
import { summaryOf } from "../help.ts";

export const tools = defineCommand({
  name: "tools",
  description: "List every tool, and for those that are off, what turns them on.",
  input: {},
  async run(_input, { describedCatalog, print }) {
    const tools = (await describedCatalog("stdio")).entries.map((
      { toolset, tool: { name, effect, description }, needs },
    ) => (
      { name, toolset: toolset.name, effect, description, on: needs === undefined, turn_on: needs }
    ));
    const width = Math.max(...tools.map(({ name }) => name.length));
    const groups = [...Map.groupBy(tools, ({ toolset }) => toolset)].map(([toolset, members]) => {
      const lines = members.map((tool) =>
        `  ${tool.name.padEnd(width)}  ${tool.on ? summaryOf(tool) : `Off. ${tool.turn_on}`}`
      );
      return [toolset, ...lines].join("\n");
    });
    print({ tools }, groups.join("\n\n"));
  },
});
