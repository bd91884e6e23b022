import { basename } from "node:path";
import { lookup } from "mrmime";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { contentOf } from "#base/secrets/content.ts";
import { configPath, type Context, defineTool, type Host, offset, type Resource } from "#sdk";

const resourceKeys = z.strictObject({
  uri: z.string().optional().describe("config://NAME by default"),
  file: configPath,
  description: z.string().optional(),
  mime_type: z.string().optional().describe("By default it follows from the file's name"),
});

/** The keys under `[resources.NAME]`. */
export const resourcesSection = z.record(z.string(), resourceKeys).optional();

/** A file that is served as a resource. */
export interface FileResource extends Omit<Resource<unknown>, "tool"> {
  file: string;
}

const MAX_BYTES = 8 * 1024 * 1024;
const BUILT_IN = /^(config:\/\/app-settings$|(log|note|workflow):\/\/)/;

/** Checks the declared resources, in the host. */
export function declareResources(all: Record<string, z.output<typeof resourceKeys>>, host: Host): FileResource[] {
  const taken = new Set<string>();
  return Object.entries(all).map(([name, { uri = `config://${encodeURIComponent(name)}`, file, ...keys }]) => {
    const key = ["resources", name, "uri"];
    host.unset(key.slice(0, 2));
    if (!URL.canParse(uri) || /[\s{]/.test(uri)) {
      throw host.configError(key, `"${uri}" is not a URI`, "Write it as config://name");
    }
    if (BUILT_IN.test(uri) || taken.has(uri)) throw host.configError(key, `${uri} is in use`, "Choose another uri");
    taken.add(uri);
    const mimeType = keys.mime_type ?? lookup(file) ?? "text/plain";
    return { name, uri, file, description: keys.description ?? `The file ${basename(file)}`, mimeType };
  });
}

/** The file's text as it is now. */
export async function readResource(file: string, { read }: Context): Promise<string> {
  const { decodeText } = await import("#base/text.ts");
  const text = decodeText(await read(file, { maxBytes: MAX_BYTES }));
  if (text.includes("\0")) throw new ToolError("invalid_input", `${file} is not UTF-8 text`, "Save it as UTF-8");
  return text;
}

/** The resource that a declaration makes. */
export function resourceOf({ file, ...described }: FileResource): Resource<unknown> {
  const tool = defineTool({
    name: described.name,
    description: described.description,
    effect: "reads",
    input: { offset },
    paged: "text",
    content: contentOf(file),
    run: async (_input, context) => ({ text: await readResource(file, context) }),
    render: ({ text }) => text,
  });
  return { ...described, tool };
}
