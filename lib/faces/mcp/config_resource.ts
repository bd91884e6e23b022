import { isRecord } from "#base/json.ts";
import { MASK } from "#base/secrets/marks.ts";
import { isSecretName } from "#base/secrets/names.ts";
import type { Catalog } from "#host/catalog/catalog.ts";

/** The one resource that belongs to no toolset. */
export const SETTINGS_RESOURCE = {
  uri: "config://app-settings",
  name: "app-settings",
  description: "toolbox's settings in force, with secrets masked",
  mimeType: "application/json",
};

/** The settings of this caller's toolsets, and of no others, as JSON. */
export function settingsText({ config, options, workspace, enabled, caller }: Catalog, maxChars: number): string {
  const keys = enabled.flatMap(({ sections }) => Object.keys(sections)).filter((key) => key in config.written);
  const settings = {
    ...!caller.token && { config_files: config.files, notes: options.notes, workflows: options.workflows },
    project: workspace.project,
    roots: workspace.roots,
    toolsets: enabled.map(({ name }) => name),
    write: caller.token?.readOnly ? [] : options.write,
    timeout: options.timeout ?? config.values.timeout,
    max_output_chars: maxChars,
    max_memory: config.values.max_memory,
    ...Object.fromEntries(keys.map((key) => [key, withoutSecrets(config.written[key], [key])])),
  };
  return JSON.stringify(config.masker.data(settings), null, 2);
}

/** A secret that was typed into the file is known only by its place: its key, or a table of headers or variables. */
function withoutSecrets(value: unknown, place: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, place));
  if (isRecord(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutSecrets(item, [...place, key])]));
  }
  const inTable = place.length > 3 && ["headers", "env"].includes(place.at(-2)!);
  return typeof value === "string" && (inTable || isSecretName(place.at(-1)!)) ? MASK : value;
}
