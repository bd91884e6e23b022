import { unescape } from "node:querystring";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import type { NamedItem, Resource } from "#sdk/toolset.ts";
import { moreHint } from "#host/calls/bound.ts";
import type { Calls, Outcome } from "#host/calls/call.ts";
import { namesOperation, readOperation } from "#host/catalog/operations.ts";
import type { SandboxSpec } from "#host/catalog/sandbox_spec.ts";
import { SETTINGS_RESOURCE, settingsText } from "./config_resource.ts";

/** A resource, or a family of them, and the sandbox spec that reads it. */
export interface Held {
  spec: SandboxSpec;
  resource: Resource<unknown>;
}

/** A resource as a list shows it. */
export type Described = Pick<Resource<unknown>, "uri" | "name" | "description" | "mimeType">;

const PLACE = "{name}";

/** The resources of one caller. Each read takes the path of a tool's call. */
export class Resources {
  #fixed: Held[];
  /** Those whose URI holds `{name}`. */
  readonly families: Held[];

  constructor(private calls: Calls) {
    const all = calls.catalog.specs.filter(({ settings }) => settings !== undefined).flatMap((spec) =>
      (spec.toolset.resources?.(spec.settings) ?? []).map((resource) => ({ spec, resource }))
    );
    this.#fixed = all.filter(({ resource }) => !resource.uri.includes(PLACE));
    this.families = all.filter(({ resource }) => resource.uri.includes(PLACE));
  }

  async list(): Promise<Described[]> {
    const members = await Promise.all(
      this.families.filter(({ resource }) => resource.listed).map(async (family) =>
        (await this.names(family, "")).map((item) => (
          { ...describe(family.resource), ...item, uri: memberUri(family, item.name) }
        ))
      ),
    );
    return [SETTINGS_RESOURCE, ...this.#fixed.map(({ resource }) => describe(resource)), ...members.flat()];
  }

  /**
   * The resources of a template that match what was typed. After an error it returns none, so that others are still
   * listed.
   */
  async names({ spec, resource }: Held, typed: string): Promise<NamedItem[]> {
    const tool = namesOperation(resource);
    const { data } = await this.calls.call({ name: tool.name, arguments: { typed }, target: { spec, tool } });
    return data.names as NamedItem[] | undefined ?? [];
  }

  /** Reads a URI. A long text goes on at the same URI with `?offset=N`. */
  async read(uri: string, signal?: AbortSignal): Promise<Outcome & { mimeType?: string }> {
    const { calls } = this;
    if (uri === SETTINGS_RESOURCE.uri) {
      const outcome = await calls.answer(
        { name: uri, arguments: {} },
        () => settingsText(calls.catalog, calls.maxChars),
      );
      return { ...outcome, mimeType: SETTINGS_RESOURCE.mimeType };
    }
    const [bare, offset] = uri.split(/\?offset=(\d+)$/);
    const found = this.#find(bare);
    if (!found) {
      return await calls.answer({ name: "resource", arguments: { uri }, declared: ["uri"] }, () => this.#refuse(uri));
    }
    const { spec, resource, given } = found;
    const tool = readOperation(resource);
    const input = { ...given, ...offset && { offset: Number(offset) } };
    const outcome = await calls.call({ name: tool.name, arguments: input, target: { spec, tool }, signal });
    const next = outcome.data.next_offset;
    const text = outcome.text.replace(moreHint(next), `[More: add ?offset=${next} to the URI]`);
    return { ...outcome, text, mimeType: resource.mimeType };
  }

  #find(uri: string): Held & { given: { name?: string } } | undefined {
    const fixed = this.#fixed.find(({ resource }) => resource.uri === uri);
    if (fixed) return { ...fixed, given: {} };
    for (const family of this.families) {
      const [before, after] = family.resource.uri.split(PLACE);
      if (!uri.startsWith(before) || !uri.endsWith(after)) continue;
      return { ...family, given: { name: unescape(uri.slice(before.length, uri.length - after.length)) } };
    }
  }

  #refuse(uri: string): never {
    const known = [SETTINGS_RESOURCE.uri, ...[...this.#fixed, ...this.families].map(({ resource }) => resource.uri)];
    throw new ToolError("not_found", `There is no resource ${uri}`, suggest(uri, known));
  }
}

/** The URI of one member of a family. */
export function memberUri({ resource }: Held, name: string): string {
  return resource.uri.replace(PLACE, encodeURIComponent(name.toWellFormed()));
}

/** What a list shows of a resource. */
export function describe({ uri, name, description, mimeType }: Described): Described {
  return { uri, name, description, mimeType };
}
