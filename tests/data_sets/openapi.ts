// Holds a fake service, and what toolbox asks of it, to its maker's OpenAPI files in the data folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { dataSet } from "./folder.ts";

interface Request {
  method: string;
  path: string;
  query: Record<string, string>;
  body?: unknown;
}

/**
 * Gives a function that lists how a request and its successful reply depart from these files. `amend` may change each
 * file's schemas first.
 */
export function openApiChecker(files: string[], amend = (_schemas) => {}) {
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
  const routes = files.flatMap((file) => {
    const text = readFileSync(join(dataSet("api-specs"), file), "utf8");
    const { paths, components } = file.endsWith(".json") ? JSON.parse(text) : load(text);
    amend(components.schemas);
    ajv.addSchema(JSON.parse(JSON.stringify({ paths, components }), asStrictJsonSchema), file);
    return Object.entries(paths).map(([route, methods]) => ({
      methods,
      pattern: new RegExp(`^${route.replace(/\{\w+\}/g, "[^/]+")}$`),
      pointer: `${file}#/paths/${encodeURIComponent(route.replaceAll("/", "~1"))}`,
    }));
  });
  return ({ method, path, query, body }: Request, reply: unknown): string[] => {
    const verb = method.toLowerCase();
    const route = routes.find(({ methods, pattern }) => methods[verb] && pattern.test(path));
    if (!route) return [`${method} ${path} is not in the API`];
    const known = (route.methods[verb].parameters ?? []).map(({ name }) => name);
    const faults = Object.keys(query).filter((name) => !known.includes(name)).map((name) => `${path} takes no ${name}`);
    for (const [part, value] of [["requestBody", body], ["responses/200", JSON.parse(JSON.stringify(reply))]]) {
      if (value && !ajv.validate(`${route.pointer}/${verb}/${part}/content/application~1json/schema`, value)) {
        faults.push(`${method} ${path} ${part}: ${ajv.errorsText()}`);
      }
    }
    return faults;
  };
}

/** OpenAPI writes null as a bare "nullable", and allows keys that the service would silently ignore. */
function asStrictJsonSchema(_key: string, node) {
  if (node?.nullable === true && !node.type) return Object.keys(node).length === 1 ? { type: "null" } : {};
  return node?.type === "object" && node.properties ? { additionalProperties: false, ...node } : node;
}
