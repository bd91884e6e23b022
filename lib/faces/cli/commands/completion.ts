import * as z from "zod";
import { defineCommand } from "../command.ts";

export const completion = defineCommand({
  name: "completion",
  description: "Print the script that completes toolbox's commands, tools and flags in a shell.",
  input: {
    shell: z.enum(["bash", "zsh", "fish"]),
    words: z.array(z.string()).optional().describe("What has been typed, which the script passes to get its choices"),
  },
  positional: ["shell", "words"],
  async run({ shell, words }, invocation) {
    const { candidatesFor, SCRIPTS } = await import("../completion.ts");
    if (!words) return console.log(SCRIPTS[shell]);
    for (const candidate of candidatesFor(words, invocation)) console.log(candidate);
  },
});
