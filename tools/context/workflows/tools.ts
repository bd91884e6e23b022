import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { plural, shorten } from "#base/format.ts";
import { type Context, defineTool, offset, pageOf, type Resource } from "#sdk";
import type { Settings } from "../settings.ts";

const LINE_LENGTH = 95;
const DESCRIPTION_LENGTH = 200;
const LIST_LENGTH = 100;

export const workflowGet = defineTool({
  name: "workflow_get",
  description:
    "This project's own instructions for a job, such as a release. With no name, lists them; load the one that fits before you start.",
  effect: "reads",
  input: {
    name: z.string().max(1_000).optional(),
    section: z.string().max(1_000).optional().describe("Only this heading"),
    offset,
  },
  positional: ["name..."],
  paged: "text",
  needs: ({ workflows }: Settings) =>
    workflows.length ? undefined : "Pass --workflows PATH, or add workflows under [context] in the config",
  async run({ name, section, offset }, { settings, maxChars }: Context<Settings>) {
    const [{ readLibrary }, lookup] = await Promise.all([import("./library.ts"), import("./lookup.ts")]);
    const library = readLibrary(settings.workflows);
    const { skipped } = library;
    if (library.workflows.length === 0 && skipped.length) throw new ToolError("not_found", skipped[0], "");
    if (name?.trim()) {
      const workflow = lookup.workflowNamed(library, name);
      const { text } = section ? lookup.sectionNamed(workflow, section) : workflow;
      return { name: workflow.name, path: workflow.path, sections: lookup.sectionTitles(workflow), text };
    }
    if (section) throw new ToolError("invalid_input", "A section needs its workflow", `Pass that as "name"`);
    const limit = maxChars === Infinity
      ? Infinity
      : Math.max(Math.min(Math.floor(maxChars / LINE_LENGTH) - 2, LIST_LENGTH), 1);
    const { items, ...page } = pageOf(library.workflows, { limit, offset });
    const workflows = items.map(({ name, description, path }) => (
      { name, description: shorten(description, DESCRIPTION_LENGTH), path }
    ));
    return { workflows, ...page, skipped };
  },
  render(data, { section, offset }) {
    if (data.text !== undefined) {
      const isCut = "next_offset" in data && !section && !offset && data.sections.length > 1;
      return isCut ? `${data.text}\n[Sections: ${shorten(data.sections.join("; "), 1_000)}]` : data.text;
    }
    return [
      `${plural(data.total, "workflow")}.`,
      ...data.workflows.map(({ name, description }) =>
        shorten(description ? `${name}: ${description}` : name, LINE_LENGTH)
      ),
      ...data.skipped.slice(0, 5).map((reason) => `Skipped: ${reason}`),
    ].join("\n");
  },
});

/** Each workflow as a resource, and as a prompt. */
export const workflowResource: Resource<Settings> = {
  uri: "workflow://{name}",
  name: "workflow",
  description: "This project's instructions for one job",
  mimeType: "text/markdown",
  tool: workflowGet,
  async names(typed, { settings }) {
    const { readLibrary } = await import("./library.ts");
    return readLibrary(settings.workflows).workflows
      .filter(({ name }) => name.includes(typed.toLowerCase()))
      .slice(0, LIST_LENGTH)
      .map(({ name, description }) => ({ name, description: shorten(description, DESCRIPTION_LENGTH) }));
  },
  listed: "resources_and_prompts",
};
