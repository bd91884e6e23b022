import { ToolError, UsageError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import type { Prompt } from "#sdk/toolset.ts";
import type { Calls, Outcome } from "#host/calls/call.ts";
import { memberUri, type Resources } from "./resources.ts";

/** A prompt as a list shows it. */
export interface ListedPrompt {
  name: string;
  description: string;
  arguments?: Omit<Prompt["arguments"][number], "choices">[];
}

/** The prompts of one caller: those that its toolsets declare, and the resources that are offered as prompts too. */
export class Prompts {
  #declared: Prompt[];

  constructor(private calls: Calls, private resources: Resources) {
    this.#declared = calls.catalog.specs.filter(({ settings }) => settings !== undefined)
      .flatMap(({ toolset, settings }) => toolset.prompts?.(settings) ?? []);
  }

  async list(): Promise<ListedPrompt[]> {
    const declared = this.#declared.map(({ name, description, arguments: all }) => (
      { name, description, arguments: all.map(({ choices: _choices, ...argument }) => argument) }
    ));
    return [...declared, ...(await this.#fromResources()).map(({ name, description }) => ({ name, description }))];
  }

  async get(name: string, values: Record<string, string>, signal?: AbortSignal): Promise<Outcome> {
    const own = this.#declared.find((prompt) => prompt.name === name);
    const call = { name: `prompt ${name}`, arguments: values, declared: own?.arguments.map(({ name }) => name) };
    if (own) return await this.calls.answer(call, () => fillIn(own, values));
    const others = await this.#fromResources();
    const uri = others.find((prompt) => prompt.name === name)?.uri;
    if (uri) return await this.resources.read(uri, signal);
    return await this.calls.answer(call, () => {
      const known = [...this.#declared, ...others].map(({ name }) => name);
      throw new ToolError("not_found", `There is no prompt "${name}"`, suggest(name, known));
    });
  }

  /** The values of a prompt's argument that start with what was typed. */
  choices(prompt: string, argument: string, typed: string): string[] {
    const { choices = [] } = this.#declared.find(({ name }) => name === prompt)?.arguments
      .find(({ name }) => name === argument) ?? {};
    return choices.filter((choice) => choice.toLowerCase().startsWith(typed.toLowerCase()));
  }

  async #fromResources(): Promise<(ListedPrompt & { uri: string })[]> {
    const taken = new Set(this.#declared.map(({ name }) => name));
    const prompts = [];
    const families = this.resources.families.filter(({ resource }) => resource.listed === "resources_and_prompts");
    for (const family of families) {
      for (const item of await this.resources.names(family, "")) {
        // Clients make a slash command of a prompt's name, which ends at a space.
        let name = item.name.replace(/\s+/g, "-");
        while (taken.has(name)) name += `-${family.resource.name}`;
        taken.add(name);
        prompts.push({ name, description: item.description || item.name, uri: memberUri(family, item.name) });
      }
    }
    return prompts;
  }
}

function fillIn(prompt: Prompt, values: Record<string, string>): string {
  const missing = prompt.arguments.find(({ name, required }) => required && !values[name]);
  if (!missing) return prompt.text(values);
  throw new UsageError(
    `The argument "${missing.name}" of ${prompt.name} is missing`,
    `Add it (${missing.description})`,
  );
}
